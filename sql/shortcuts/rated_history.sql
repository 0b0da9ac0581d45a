-- A user has one rating of an item, so there is nothing to group.
-- faster form of: target_history when not $reads_events
select targets.target, catalogue.item_key, is_goal as has_had, is_citable, verb
from rated_interactions as rated
join targets on targets.user_id = rated.user_id
join catalogue on catalogue.item_id = rated.item_id
