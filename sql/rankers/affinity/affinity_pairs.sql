-- One row per two items of which the first speaks for the second.
-- input: rank_links, via_items?
-- supplies: linked_items when $ranker in ('ease', 'cooccurrence')
select rank_links.via_item_key, rank_links.item_key
from rank_links
join via_items on via_items.item_key = rank_links.via_item_key
where rank_links.weight > 0
