-- One row per rating that was added, changed or deleted since the model last saw it.
-- supplies: changed_rows when not $reads_events
select coalesce(live.user_id, seen.user_id) as user_id, 1 as ratings
from current_ratings as live
full join normalised_ratings as seen on seen.user_id = live.user_id and seen.item_id = live.item_id
where live.rating is distinct from seen.rating
