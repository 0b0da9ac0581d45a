-- One row per pair: the item of the target's that raised it most, of those that a reason may cite, and by which signal.
-- input: causes
select causes.target, causes.item_key, max(packed_cause(contribution, via_item_key, signal)) as best
from causes(scaled => false)
join citable_items as citable on citable.target = causes.target and citable.item_key = causes.via_item_key
where contribution > 0
group by causes.target, causes.item_key
