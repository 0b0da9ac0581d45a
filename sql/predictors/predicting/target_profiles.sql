-- One row per target who has ratings. Reading the current ratings here is what makes a new one count at once.
select targets.target, user_stats.*, user_keys.user_key
from user_stats
join targets on targets.user_id = user_stats.user_id
left join user_keys on user_keys.user_id = user_stats.user_id
