-- One row per item and item whose ratings might be pooled for it: itself, and its neighbours.
select item_key, true as is_same, item_key as via_item_key, 1 as similarity
from item_profiles
union all
select subject, false, other, similarity
from item_links
