-- One row per pair of linked items, with a column for each kind of link. `strength` adds up their shares of the item's
-- links, and says which pairs give candidates.
-- input: via_items?
-- stored as: links
-- indexed by: via_item_key
with found as (
    select via_item_key, item_key, together, follows, near, 0 as walk, 0 as alike from history_links
    union all
    select via_item_key, item_key, 0, 0, 0, walk, 0 from walk_links
    union all
    select via_item_key, item_key, 0, 0, 0, 0, alike from alike_links
),

merged as (
    select
        via_item_key, found.item_key,
        max(together) as together, max(follows) as follows, max(near) as near, max(walk) as walk, max(alike) as alike
    from found
    join via_items on via_items.item_key = found.via_item_key
    group by via_item_key, found.item_key
),

of_item as (
    select via_item_key, link_totals() from merged group by via_item_key
)

select merged.*, link_strength() as strength
from merged
join of_item on of_item.via_item_key = merged.via_item_key
order by merged.via_item_key
