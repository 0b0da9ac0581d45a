-- No rows: the ranker's scores owe nothing to the target's own items.
-- supplies: cited_reasons otherwise
select target, item_key, item_id as via_item_id, 'none' as reason
from targets
cross join catalogue
where false
