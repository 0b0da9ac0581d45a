-- One row per pair that a reason may cite: what the target did with the item.
-- supplies: cited_reasons when $ranker = 'again'
select target, item_key, via_item_id, own_item_words(verb, title) as reason
from named_causes
