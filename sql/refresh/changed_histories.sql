-- One row per user whose interactions have changed since the model last saw them.
-- supplies: changed_rows when $predictor = 'none'
select coalesce(live.user_id, seen.user_id) as user_id, 0 as ratings
from live_versions as live
full join user_versions as seen on seen.user_id = live.user_id
where live.version is distinct from seen.version
