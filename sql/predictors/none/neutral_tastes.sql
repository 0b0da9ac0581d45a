-- One row per taken pair. None is unusual for its user.
-- supplies: tastes when $predictor = 'none'
select user_id, item_id, x as z, taste
from taken_pairs
