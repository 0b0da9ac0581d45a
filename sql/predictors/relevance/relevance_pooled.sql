-- One row per pair: the weighted mean of `relevance_evidence`, without listing it. The weight is a product, so
-- the user side is summed for each item first, and the item side then weighs those sums.
-- input: target_pairs?
-- supplies: pooled when $predictor = 'relevance'
with user_weights as (
    select
        target,
        is_own,
        via_item_key,
        cost,
        min(cost) over (partition by target, is_own, via_item_key) as least_cost,
        x
    from user_side
),

user_sums as (
    select
        target,
        is_own,
        via_item_key,
        min(cost) as cost,
        sum(exp(greatest(least_cost - cost, -300))) as weight,
        sum(exp(greatest(least_cost - cost, -300)) * x) as weighted_x,
        count(*) as support
    from user_weights
    group by target, is_own, via_item_key
),

costed as (
    select
        user_sums.target,
        item_side.item_key,
        user_sums.cost + item_side.cost as cost,
        min(user_sums.cost + item_side.cost) over (
            partition by user_sums.target, item_side.item_key
        ) as least_cost,
        user_sums.weight,
        user_sums.weighted_x,
        user_sums.support
    from user_sums
    join item_side on item_side.via_item_key = user_sums.via_item_key
    join target_pairs on target_pairs.target = user_sums.target and target_pairs.item_key = item_side.item_key
    where not (user_sums.is_own and item_side.is_same)
)

select
    target,
    item_key,
    sum(exp(greatest(least_cost - cost, -300)) * weighted_x)
        / sum(exp(greatest(least_cost - cost, -300)) * weight) as shift,
    sum(support) as support,
    'neighbours' as basis,
    cast(null as double) as disagreement
from costed
group by target, item_key
