-- Two heaps of plain numbers, under one key, in place of a heap of rows.
-- input: link_weights
-- faster form of: strongest
with heaps as (
    select via_item_key, link, arg_max(item_key, sort_key, $keep) as items, arg_max(weight, sort_key, $keep) as weights
    from (select *, weight_key(weight, turn) as sort_key from link_weights where weight > 0) as keyed
    group by via_item_key, link
)

select
    via_item_key,
    unnest(items) as item_key,
    link,
    unnest(weights) as weight,
    cast(numbers_to(len(items)) as int) as place
from heaps
