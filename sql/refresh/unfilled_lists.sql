-- One row per user whose stored list, or its reserve, has room for a new item.
select user_id from user_versions
except
select user_id from top_lists where rank = $store_top and not $has_item_rules
except
select user_id from reserves where rank = $reserve
