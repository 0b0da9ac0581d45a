-- One row per rating that the trial model learns from.
select user_id, item_id, rating, rated_at
from current_ratings
where not is_held_out(user_id, item_id)
