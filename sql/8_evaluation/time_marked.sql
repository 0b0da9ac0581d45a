-- One row per rating: whether it came at or after the cut. One with no time counts as old.
select user_id, item_id, rating, rated_at, coalesce(rated_at >= cast(:after as timestamp), false) as is_hidden
from evaluated
