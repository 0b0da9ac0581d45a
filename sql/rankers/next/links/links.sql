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
)

select
    found.via_item_key,
    found.item_key,
    max(together) as together,
    max(follows) as follows,
    max(near) as near,
    max(walk) as walk,
    max(alike) as alike,
    link_strength(max(together + follows + near), max(walk), max(alike), found.via_item_key) as strength
from found
join via_items on via_items.item_key = found.via_item_key
group by found.via_item_key, found.item_key
order by via_item_key
