-- One row per user and item, as the predictors see it: its current rating. A model with no predictor has
-- only who took what, which it reads as ratings of 1.
select user_id, item_id, rating, rated_at
from current_ratings
where $predictor <> 'none'
union all
select user_id, item_id, cast(1 as double) as rating, max(occurred_at) as rated_at
from taken_events
where $predictor = 'none' and user_id is not null
group by user_id, item_id
