-- One row per user whose list may have moved: those who changed, and those who pool their ratings.
select user_id
from changed_users
union
select user_id
from (
    select user_profiles.user_id
    from user_links
    join changed_users on changed_users.user_key = user_links.other
    join user_profiles on user_profiles.user_key = user_links.subject
    where $user_nearness = 'links'
    union all
    select user_id
    from user_profiles
    where ($user_nearness = 'knn' or $pools_anybody) and exists (select 1 from changed_users where user_key <= $users)
    union all
    select user_id
    from changed_users
) as pooling
