-- One row per user whose rows in the tables of --exclude or --only have changed, with their new mark if they have any left.
select coalesce(live.user_id, seen.user_id) as user_id, live.mark
from pair_states as live
full join seen_pairs as seen on seen.user_id = live.user_id
where live.mark is distinct from seen.mark
