-- One row per link whose reason may speak of other users.
-- input: via_items?
-- supplies: linked_items when $ranker = 'next'
select links.via_item_key, links.item_key
from links
join via_items on via_items.item_key = links.via_item_key
where together + near > 0
