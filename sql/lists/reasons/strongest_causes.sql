-- One row per pair: the item of the target's that raised it most, of those that a reason may cite, and by which signal.
-- input: causes
with by_signal as (
    select causes.target, causes.item_key, signal, max(weight_key(contribution, via_item_key)) as best
    from causes(scaled => false)
    join target_history as own on own.target = causes.target and own.item_key = causes.via_item_key
    where contribution > 0 and own.is_citable = 1
    group by causes.target, causes.item_key, signal
),

placed as (
    select *, row_number() over (partition by target, item_key order by best desc, signal desc) as place
    from by_signal
)

select target, item_key, key_in(best) as via_item_key, signal
from placed
where place = 1
