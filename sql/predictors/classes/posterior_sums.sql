-- One row per user, and one per item and level: the sums of their `posteriors`, from one pass over the ratings.
select user_key, item_key, level, count(*) as ratings, sum(ln(chance)) as log_likelihood, each_k(sum(posterior_k) as count_k)
from posteriors
group by grouping sets ((user_key), (item_key, level))
