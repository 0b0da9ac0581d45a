-- One row per item, kind of link, and each of the 100 items that it leads to most.
-- stored as: history_links
-- indexed by: via_item_key
select via_item_key, item_key, link, weight, place
from strongest(link_weights => history_weights, keep => 100)
order by via_item_key
