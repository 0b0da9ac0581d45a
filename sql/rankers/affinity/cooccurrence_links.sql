-- One row per item and item that it leads to, by the cosine of their raters.
-- supplies: rank_links when $ranker = 'cooccurrence'
-- stored as: rank_links
-- indexed by: via_item_key
select subject as via_item_key, other as item_key, similarity as weight
from cooccurring_items
order by via_item_key
