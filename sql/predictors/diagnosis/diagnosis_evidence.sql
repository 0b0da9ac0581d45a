-- One row per pair and other user's rating of the item, weighted by the odds that the target is that user.
-- input: target_pairs?, pool
-- supplies: evidence when $predictor = 'diagnosis'
with rated as (
    select target_profiles.target, pool.feature as item_key, pool.subject, pool.x, coalesce(log_odds, 0) as log_odds
    from target_profiles
    join pool(side => 'user') on pool.subject <> coalesce(target_profiles.user_key, 0)
    join target_pairs on target_pairs.target = target_profiles.target and target_pairs.item_key = pool.feature
    left join personalities on personalities.target = target_profiles.target and personalities.other = pool.subject
    where pool.feature is not null
)

select
    target,
    item_key,
    'similar_user' as source,
    subject as via_user_key,
    item_key as via_item_key,
    exp(greatest(log_odds - max(log_odds) over (partition by target, item_key), -300)) as weight,
    x
from rated
