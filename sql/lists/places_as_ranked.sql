-- One row per place in a list, with the prediction that its ranker gave, if any.
-- input: places
-- supplies: predicted_places otherwise
select target, rank, item_key, item_id, score, prediction, basis
from places
