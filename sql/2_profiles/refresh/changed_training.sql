-- One row per current rating of a user whose ratings changed.
select user_id, item_id, rating, rated_at
from current_ratings
where user_id in (select user_id from changed_users)
