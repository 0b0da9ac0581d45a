-- No rows: the baseline pools nobody's ratings.
-- supplies: evidence when $predictor = 'baseline'
select
    target,
    item_key,
    'baseline' as source,
    0 as via_user_key,
    0 as via_item_key,
    x as weight,
    x
from target_ratings
where false
