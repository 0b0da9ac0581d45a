-- One row per rating, with its level.
select scores.user_key, scores.item_key, rating_levels.level
from scores
join rating_levels on rating_levels.rating = scores.rating
