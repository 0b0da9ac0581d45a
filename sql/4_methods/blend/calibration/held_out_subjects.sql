-- One row per user whose neighbours the trial model needs.
select distinct user_profiles.user_key as subject
from held_out
join user_profiles on user_profiles.user_id = held_out.user_id
