-- One row per item and item whose ratings might be pooled for it: itself, and its neighbours.
select item_key, true as is_same, item_key as via_item_key, 0 as cost
from item_profiles
union all
select subject, false, other, cost
from item_kernel
where :pools_similar_items
