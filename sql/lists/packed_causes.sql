-- One row per pair: the item of the target's that raised it most, of those that a reason may cite, and by which signal.
-- input: causes
with citable as (
    select target, item_key from target_history where $by_events and is_citable = 1
    union all
    select target, item_key from target_ratings where not $by_events and $predictor <> 'none' and rating >= $liked
    union all
    select target_users.target, item_profiles.item_key
    from taken_events
    join target_users on target_users.user_id = taken_events.user_id
    join item_profiles on item_profiles.item_id = taken_events.item_id
    where not $by_events and $predictor = 'none' and is_citable = 1
)

select causes.target, causes.item_key, max(packed_cause(contribution, via_item_key, signal)) as best
from causes(scaled => false)
join citable on citable.target = causes.target and citable.item_key = causes.via_item_key
where contribution > 0
group by causes.target, causes.item_key
