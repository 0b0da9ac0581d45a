-- One row per pair and pooled rating. Each pool's weights add up to its share of the mix.
-- input: target_pairs?
-- supplies: evidence when $predictor = 'fusion'
with user_pool as (
    -- The target's own ratings, which are live, and their neighbours'.
    select target, true as is_own, user_key as via_user_key, item_key as via_item_key, 1 as similarity, x
    from target_ratings
    union all
    select target_profiles.target, false, user_links.other, theirs.item_key, user_links.similarity, theirs.x
    from target_profiles
    join user_links on user_links.subject = target_profiles.user_key
    join normalised_ratings as theirs on theirs.user_key = user_links.other
),

item_pool as (
    -- The item itself, and its neighbours.
    select item_key, true as is_same, item_key as via_item_key, 1 as similarity
    from item_profiles
    union all
    select subject, false, other, similarity
    from item_links
),

pools as (
    select
        user_pool.target,
        item_pool.item_key,
        case
            when user_pool.is_own then 'similar_item'
            when item_pool.is_same then 'similar_user'
            else 'similar_both'
        end as source,
        case
            when user_pool.is_own then (1 - $user_share) * (1 - $smoothing)
            when item_pool.is_same then $user_share * (1 - $smoothing)
            else $smoothing
        end as share,
        case
            when user_pool.is_own then item_pool.similarity
            when item_pool.is_same then user_pool.similarity
            else 1 / sqrt(1 / power(user_pool.similarity, 2) + 1 / power(item_pool.similarity, 2))
        end as weight,
        user_pool.via_user_key,
        user_pool.via_item_key,
        user_pool.x
    from user_pool
    join item_pool on item_pool.via_item_key = user_pool.via_item_key
    join target_pairs on target_pairs.target = user_pool.target and target_pairs.item_key = item_pool.item_key
    where not (user_pool.is_own and item_pool.is_same)
)

select
    target,
    item_key,
    source,
    via_user_key,
    via_item_key,
    share * weight / sum(weight) over (partition by target, item_key, source) as weight,
    x
from pools
where share > 0
