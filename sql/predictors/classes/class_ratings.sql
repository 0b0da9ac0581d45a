-- One row per rating that EM fits, with its level.
select ratings.user_key, ratings.item_key, rating_levels.level
from normalised_ratings as ratings
join user_keys on user_keys.user_key = ratings.user_key
join rating_levels on ratings.rating >= rating_levels.at_least and ratings.rating < rating_levels.under
where ratings.item_key is not null
