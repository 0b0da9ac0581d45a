-- One row per item: half a sweep of the baseline, given the users' biases. They start at 0.
-- input: previous_user_biases
with raters as (
    select user_key, 0 as bias from user_keys where $pass = 1
    union all
    select user_key, bias from previous_user_biases where $pass > 1
)

select
    keyed_ratings.item_key,
    sum(keyed_ratings.rating - $mean - raters.bias) / ($item_reg + count(*)) as bias
from keyed_ratings
join raters on raters.user_key = keyed_ratings.user_key
group by keyed_ratings.item_key
