-- One row per user whose neighbours the trial model needs.
select distinct user_profiles.user_key
from held_out_ratings
join user_profiles on user_profiles.user_id = held_out_ratings.user_id
