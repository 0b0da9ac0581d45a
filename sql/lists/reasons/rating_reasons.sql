-- One row per pair that has a rating to cite, in words that can go into an email.
-- supplies: cited_reasons otherwise
select target, item_key, via_item_id, 'because you rated ' || title as reason
from named_causes
