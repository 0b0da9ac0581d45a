-- One row per rating, by key.
select user_keys.user_key, item_keys.item_key, feedback.rating
from feedback
join user_keys on user_keys.user_id = feedback.user_id
join item_keys on item_keys.item_id = feedback.item_id
