-- One row per pair and pooled rating (SUR, SIR or SUIR), weighing K(user) K(item) against the heaviest.
-- input: target_pairs?
-- supplies: evidence when $predictor = 'relevance'
with costed as (
    select
        user_side.target,
        item_side.item_key,
        case
            when user_side.is_own then 'similar_item'
            when item_side.is_same then 'similar_user'
            else 'similar_both'
        end as source,
        user_side.via_user_key,
        user_side.via_item_key,
        user_side.cost + item_side.cost as cost,
        user_side.x
    from user_side
    join item_side on item_side.via_item_key = user_side.via_item_key
    join target_pairs on target_pairs.target = user_side.target and target_pairs.item_key = item_side.item_key
    where not (user_side.is_own and item_side.is_same)
)

select
    target,
    item_key,
    source,
    via_user_key,
    via_item_key,
    exp(greatest(min(cost) over (partition by target, item_key) - cost, -300)) as weight,
    x
from costed
