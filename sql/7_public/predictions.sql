-- One row per user and fitted item.
select asker as user_id, item_id, prediction, low, high, support, basis, rating
from intervals
