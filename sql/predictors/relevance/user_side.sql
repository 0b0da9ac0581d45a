-- One row per target and rating that might be pooled: their own, which are live, and their neighbours'.
select target, true as is_own, user_key as via_user_key, item_key as via_item_key, cast(0 as double) as cost, x
from target_ratings
where $pools_similar_items
union all
select
    target_profiles.target,
    false as is_own,
    kernel.other as via_user_key,
    theirs.item_key as via_item_key,
    kernel.cost,
    theirs.x
from target_profiles
join kernel(stored_links => user_links, bandwidth2 => $user_bandwidth2) on kernel.subject = target_profiles.user_key
join normalised_ratings as theirs on theirs.user_key = kernel.other
where $pools_similar_users
