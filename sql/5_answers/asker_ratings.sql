-- One row per current rating, under its asker. Joined on `asker`, it receives a view's filter on the user.
select user_id as asker, item_id, rating
from history
