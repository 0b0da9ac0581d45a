-- One row per user: half a sweep of the baseline, given the items' biases.
select
    keyed_ratings.user_key,
    user_bias(sum(keyed_ratings.rating - $mean - item_biases.bias), count(*)) as bias
from keyed_ratings
join item_biases on item_biases.item_key = keyed_ratings.item_key
group by keyed_ratings.user_key
