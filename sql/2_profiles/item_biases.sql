-- One row per item: half a sweep of the baseline, given the users' biases.
select
    keyed_ratings.item_key,
    sum(keyed_ratings.rating - :mean - user_biases.bias) / (:item_reg + count(*)) as bias
from keyed_ratings
join user_biases on user_biases.user_key = keyed_ratings.user_key
group by keyed_ratings.item_key
