-- One row per item that a list may hold: those that were taken, and those in `items`. Keys follow the ids' order.
-- stored as: catalogue
-- indexed by: item_key, item_id
with either as (
    select item_id, n, lately, just_now from item_activity
    union all
    select item_id, 0, 0, 0 from items where $items_share_ids and item_id is not null
)

select
    item_id,
    item_key_of(row_number() over (order by bytewise(item_id))) as item_key,
    cast(sum(n) as bigint) as n,
    cast(row_number() over (order by sum(n) desc, bytewise(item_id)) as int) as popularity_rank,
    sum(lately) as lately,
    sum(just_now) as just_now
from either
group by item_id
