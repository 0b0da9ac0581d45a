-- One row per asker that the model knows: all that evidence from other users needs of them.
select user_id as asker, user_key
from user_profiles
