-- One row per pair that may be recommended: each of the target's own items.
-- supplies: item_scores when $ranker = 'again'
select
    own_items.target,
    own_items.item_key,
    catalogue.item_id,
    own_items.contribution as score,
    cast(null as double) as prediction,
    'neighbours' as basis
from own_items
join catalogue on catalogue.item_key = own_items.item_key
