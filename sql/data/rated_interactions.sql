-- One row per rating, as a model that reads no events sees it: every rated item was had, and none is refused.
-- supplies: histories when not $reads_events
-- supplies: verdicts when not $reads_events
select
    user_id,
    item_id,
    0 as age,
    rated_at as occurred_at,
    cast(1 as double) as weight,
    1 as is_goal,
    0 as is_refused,
    case when rating >= $liked then 1 else 0 end as is_citable,
    'rated' as verb
from current_ratings
