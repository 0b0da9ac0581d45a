-- One row per item and --at-most: the item's category, and how many of those a list may hold.
-- input: scored_items?
select sqlrec_key as item_key, sqlrec_cap as cap, min($category_of_cap) as category, min($size_of_cap) as room
from (select item_key as sqlrec_key, $id_as_in_items as item_id from catalogue join scored_items using (item_key)) as listable
left join items using (item_id)
cross join (select numbers_to($caps) as sqlrec_cap) as caps
group by sqlrec_key, sqlrec_cap
