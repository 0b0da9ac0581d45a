-- One row per rating, by key.
select user_keys.user_key, catalogue.item_key, current_ratings.rating
from current_ratings
join user_keys on user_keys.user_id = current_ratings.user_id
join catalogue on catalogue.item_id = current_ratings.item_id
