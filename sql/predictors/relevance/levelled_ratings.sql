-- One row per rating, with its level.
select normalised_ratings.user_key, normalised_ratings.item_key, levels.level
from normalised_ratings
join levels_of_values as levels on levels.rating = normalised_ratings.rating
