-- One row per rating, by key.
select user_keys.user_key, item_keys.item_key, training.rating
from training
join user_keys on user_keys.user_id = training.user_id
join item_keys on item_keys.item_id = training.item_id
