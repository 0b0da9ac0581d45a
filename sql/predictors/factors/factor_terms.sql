-- One row per pair whose user has a vector: how far the factors move it from the baseline.
-- input: target_pairs?
-- supplies: latent_terms when $latent = 'factors'
select target_profiles.target, items.item_key, 'factors' as source, factor_shift(users, items) as shift
from target_profiles
join user_vectors as users on users.user_key = target_profiles.user_key
cross join item_vectors as items
join target_pairs on target_pairs.target = target_profiles.target and target_pairs.item_key = items.item_key
