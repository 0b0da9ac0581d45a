-- One row per user whose list may have moved: if a fitted user has changed, anybody may have pooled their ratings.
-- supplies: affected_users when $pools_from = 'anybody'
select user_id from changed_users
union
select user_id from user_keys where exists (select 1 from changed_users where user_key <= $users)
