-- One row per pair that may be recommended, scored by its predicted rating.
-- supplies: item_scores when $ranker = 'prediction'
select target, item_key, item_id, prediction as score, prediction, basis
from estimates
where case when rating is null then true else $offers_repeats end
