-- One row per pair that may be recommended, scored by its predicted rating.
select asker, item_key, item_id, prediction as score, prediction, basis
from estimates
where case when rating is null then true else :include_rated end
