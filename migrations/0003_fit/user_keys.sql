-- Users' keys stood only in their profiles.
select user_id, user_key, n from fit.user_profiles order by user_key
