-- One row per pair that has a rating to cite, in words that can go into an email.
-- supplies: cited_reasons when not $reads_events
select target, item_key, via_item_id, 'because you rated ' || title as reason
from titled_causes
