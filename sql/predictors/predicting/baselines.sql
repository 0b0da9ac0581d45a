-- One row per pair to be answered, with what is known before any evidence.
-- input: target_pairs?
select
    target_profiles.target,
    item_profiles.item_key,
    item_profiles.item_id,
    $mean + target_profiles.bias + item_profiles.bias as baseline,
    target_profiles.anchor + item_profiles.anchor as anchor,
    target_profiles.spread * item_profiles.spread as spread,
    target_profiles.n as user_ratings,
    item_profiles.n as item_ratings,
    target_profiles.scatter as user_scatter,
    item_profiles.scatter as item_scatter
from target_profiles
cross join item_profiles
join target_pairs on target_pairs.target = target_profiles.target and target_pairs.item_key = item_profiles.item_key
