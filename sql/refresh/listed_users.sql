-- One row per user who may have a stored list.
select user_id as target, user_id from user_keys
union
select user_id, user_id from users where user_id is not null
