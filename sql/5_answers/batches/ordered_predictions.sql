-- One row per request, in the order asked.
select user_id, item_id, prediction, low, high, support, basis, rating
from requested_predictions
order by position
