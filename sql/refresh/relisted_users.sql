-- One row per user whose stored list is made again.
-- input: affected_users
select user_id from affected_users
