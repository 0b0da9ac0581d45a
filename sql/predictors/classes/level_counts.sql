-- One row per item and level: its chances so far, and how many of its ratings each class is expected to have given.
-- input: chances
with counted as (
    select item_key, level, sum(ln(chance)) as log_likelihood, each_k(sum(posterior_k) as count_k)
    from posteriors
    group by item_key, level
)

select chances.item_key, chances.level, log_likelihood, each_k(chance_k, coalesce(count_k, 0) as count_k)
from chances
left join counted on counted.item_key = chances.item_key and counted.level = chances.level
