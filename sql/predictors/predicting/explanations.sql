-- One row per user, fitted item and part of the prediction.
select target as user_id, item_id, source, via_user_id, via_item_id, contribution
from prediction_parts(histories => rated_interactions)
