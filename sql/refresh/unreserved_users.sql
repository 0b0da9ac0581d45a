-- One row per user whose stored list was not cut from a reserve, as after a migration.
select user_id from top_lists where rank = 1 and $has_item_rules
except
select user_id from reserves where rank = 1
