-- One row per user and item that they took. With no predictor, this is all that a model compares.
-- supplies: choices when $predictor = 'none'
select distinct user_id, item_id
from taken_interactions
where user_id is not null
