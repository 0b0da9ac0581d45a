-- One row per pair to be answered, with what is known before any evidence.
-- input: target_pairs?
select
    target_users.target,
    item_profiles.item_key,
    item_profiles.item_id,
    $mean + target_users.bias + item_profiles.bias as baseline,
    target_users.anchor + item_profiles.anchor as anchor,
    target_users.spread * item_profiles.spread as spread,
    target_users.n as user_ratings,
    item_profiles.n as item_ratings,
    target_users.scatter as user_scatter,
    item_profiles.scatter as item_scatter
from target_users
cross join item_profiles
join target_pairs on target_pairs.target = target_users.target and target_pairs.item_key = item_profiles.item_key
