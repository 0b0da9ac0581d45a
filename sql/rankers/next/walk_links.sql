-- One row per item and each of the 100 that two hops from it most often reach.
-- stored as: walk_links
-- indexed by: via_item_key
select via_item_key, item_key, weight
from strongest(link_weights => two_hops, keep => 100)
order by via_item_key
