-- One row per user and fitted item.
-- input: intervals
select target as user_id, item_id, prediction, low, high, support, basis, rating
from intervals(histories => rated_interactions)
