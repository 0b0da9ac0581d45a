-- One row per rating that was added, changed or deleted since the model last saw it.
select coalesce(current_ratings.user_id, scores.user_id) as user_id
from current_ratings
full join scores on scores.user_id = current_ratings.user_id and scores.item_id = current_ratings.item_id
where current_ratings.rating is distinct from scores.rating
