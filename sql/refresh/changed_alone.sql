-- One row per user whose list may have moved, where nobody's list rests on another's ratings.
-- supplies: affected_users otherwise
select user_id from changed_users
