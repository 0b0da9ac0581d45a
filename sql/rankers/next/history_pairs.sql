-- One row per link that users' histories give, of any kind.
-- supplies: linked_items when $ranker = 'next'
select history_links.via_item_key, history_links.item_key
from history_links
join via_items on via_items.item_key = history_links.via_item_key
