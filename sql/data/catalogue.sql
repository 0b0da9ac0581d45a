-- One row per item that a list may hold: its key, which every table of the model uses, and its number of users.
-- Keys follow the ids' order, so they break ties.
-- input: counted_items
-- supplies: trends when $of_events
-- stored as: catalogue
-- indexed by: item_key, item_id
select
    item_id,
    item_key_of(row_number() over (order by bytewise(item_id))) as item_key,
    n,
    cast(row_number() over (order by n desc, bytewise(item_id)) as int) as popularity_rank,
    lately,
    just_now
from counted_items
