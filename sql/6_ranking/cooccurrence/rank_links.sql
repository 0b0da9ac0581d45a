-- One row per item and item that it leads to.
select subject as via_item_key, other as item_key, similarity as weight
from cooccurring_items
order by subject
