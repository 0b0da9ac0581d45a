-- One row per pair that has an event to cite.
-- supplies: cited_reasons when $ranker in ('ease', 'cooccurrence') and $reads_events
select target, item_key, via_item_id, shared_words(is_common, verb, title) as reason
from witnessed_causes
