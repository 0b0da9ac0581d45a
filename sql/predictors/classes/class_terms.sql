-- One row per pair whose user has shares: how far the expected rating lies from the baseline.
-- input: target_pairs?
-- supplies: latent_terms when $latent = 'classes'
with expected as (
    select chances.item_key, item_profiles.bias, each_k(sum(chance_k * rating_levels.rating) as rating_k)
    from item_chances as chances
    join rating_levels on rating_levels.level = chances.level
    join item_profiles on item_profiles.item_key = chances.item_key
    group by chances.item_key, item_profiles.bias
)

select
    target_profiles.target,
    expected.item_key,
    'classes' as source,
    sum_k(share_k * rating_k) - $mean - user_classes.baseline_bias - expected.bias as shift
from target_profiles
join user_classes on user_classes.user_key = target_profiles.user_key
cross join expected
join target_pairs on target_pairs.target = target_profiles.target and target_pairs.item_key = expected.item_key
