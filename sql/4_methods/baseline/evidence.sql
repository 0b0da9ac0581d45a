-- No rows: the baseline pools nobody's ratings.
select
    asker,
    item_key,
    'baseline' as source,
    0 as via_user_key,
    0 as via_item_key,
    x as weight,
    x
from own_ratings
where false
