-- One row per target and item in their range.
-- supplies: pairs_in_range when $ranges > 0
select target, item_key
from range_terms
join range_items on range_items.range_key = range_terms.range_key
where rule = 1
