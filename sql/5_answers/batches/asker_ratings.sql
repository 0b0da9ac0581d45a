-- One row per current rating, under its asker's number.
select askers.asker, history.item_id, history.rating
from history
join askers on askers.user_id = history.user_id
