-- One row per user with current ratings. Answers are grouped by `asker`: in views it is the user's id,
-- so that a filter on the id reaches the tables; in batches it is a small integer.
select
    user_stats.user_id as asker,
    user_stats.user_id,
    user_profiles.user_key,
    user_stats.n,
    user_stats.bias,
    user_stats.anchor,
    user_stats.spread,
    user_stats.scatter
from user_stats
left join user_profiles on user_profiles.user_id = user_stats.user_id
