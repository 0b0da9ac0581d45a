-- One row per place in a list. A ranker of events gives no prediction, so the predictor beside it is asked for one.
-- input: places
-- supplies: predicted_places when $of_events and $predictor <> 'none'
select places.target, rank, places.item_key, places.item_id, score, estimates.prediction, places.basis
from places
left join estimates on estimates.target = places.target and estimates.item_key = places.item_key
