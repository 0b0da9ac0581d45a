-- One row per user, as the model last saw them.
-- stored as: user_profiles
-- indexed by: user_key, user_id
-- users in: user_id
select
    user_stats.user_id,
    user_keys.user_key,
    user_stats.n,
    user_stats.mean,
    user_stats.deviation,
    user_stats.bias,
    user_stats.anchor,
    user_stats.spread
from user_stats
join user_keys on user_keys.user_id = user_stats.user_id
order by user_keys.user_key
