-- One row per event that shows interest. A return does not, and nor does a pair that was returned in full.
-- No reason may cite an item that was returned at all, or disliked.
with netted as (
    select
        *,
        sum(coalesce(quantity, 1)) over pair as kept,
        min(case when quantity <= 0 or rating < $liked_rating then 0 else 1 end) over pair as is_citable
    from all_events
    window pair as (partition by user_id, item_id)
)

select
    user_id,
    item_id,
    occurred_at,
    kind,
    quantity,
    basket_id,
    rating,
    cast($kind_weight as double) as weight,
    is_goal(kind) as is_goal,
    is_citable
from netted
where coalesce(quantity, 1) > 0 and (kept > 1e-9 or user_id is null) and $kind_weight > 0
