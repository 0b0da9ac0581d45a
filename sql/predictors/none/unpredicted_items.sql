-- One row per item, with no prediction.
-- supplies: visitor_predictions when $predictor = 'none'
select item_key, cast(null as double) as prediction
from catalogue
