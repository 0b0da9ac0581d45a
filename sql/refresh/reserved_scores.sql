-- `item_scores`, for the items in each target's reserve.
select target, item_key, item_id, score, prediction, basis
from reserves
join targets on targets.user_id = reserves.user_id
