-- One row per user whose list may have moved: those who changed, and those who have a link to one of them.
-- supplies: affected_users when $pools_from = 'linked users'
select user_id from changed_users
union
select user_keys.user_id
from user_links
join changed_users on changed_users.user_key = user_links.other
join user_keys on user_keys.user_key = user_links.subject
