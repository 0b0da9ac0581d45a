-- `links` from each new item to those like it in words, and back where it is among their 40 most alike. The stored links
-- keep their strengths, so that only the lists which these reach can change.
with found as (
    select via_item_key, item_key, alike from new_alike_links
    union all
    select item_key, via_item_key, alike from new_alike_links where item_key not in (select item_key from new_items)
),

beside_the_stored as (
    select via_item_key, item_key, 0 as together, 0 as follows, 0 as near, 0 as walk, alike, true as is_new from found
    union all
    select via_item_key, item_key, together, follows, near, walk, alike, false
    from links
    where via_item_key in (select via_item_key from found) and item_key not in (select item_key from new_items)
        and via_item_key not in (select item_key from new_items)
),

of_item as (
    select via_item_key, link_totals(), nth_largest(alike, 40) as least_alike from beside_the_stored group by via_item_key
)

select linked.via_item_key, item_key, together, follows, near, walk, alike, link_strength() as strength
from beside_the_stored as linked
join of_item on of_item.via_item_key = linked.via_item_key
where is_new and alike >= least_alike
