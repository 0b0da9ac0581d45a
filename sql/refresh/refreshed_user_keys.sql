-- `user_keys`, for the users who changed.
-- input: choices
-- stored as: user_keys
-- users in: user_id
select choices.user_id, changed_users.user_key, count(*) as n
from choices
join changed_users on changed_users.user_id = choices.user_id
group by choices.user_id, changed_users.user_key
