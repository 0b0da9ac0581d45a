-- One row per two items that users' histories link.
-- supplies: linked_items when $ranker = 'next'
select distinct history_links.via_item_key, history_links.item_key
from history_links
join via_items on via_items.item_key = history_links.via_item_key
