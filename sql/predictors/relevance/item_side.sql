-- One row per item and item whose ratings might be pooled for it: itself, and its neighbours.
select item_key, true as is_same, item_key as via_item_key, cast(0 as double) as cost
from item_profiles
union all
select subject, false, other, cost
from kernel(stored_links => item_links, bandwidth2 => $item_bandwidth2)
where $pools_similar_items
