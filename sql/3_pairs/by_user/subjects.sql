-- One row per user.
select user_id as id, user_key as subject, n
from user_profiles
