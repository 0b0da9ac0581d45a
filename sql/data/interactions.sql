-- One row per thing that happened. To a ranker, a rating is an event too.
select user_id, item_id, occurred_at, kind, quantity, basket_id, cast(null as double) as rating
from events
where $reads_events and item_id is not null
union all
select
    user_id,
    item_id,
    rated_at as occurred_at,
    'rating' as kind,
    cast(null as double) as quantity,
    cast(null as string) as basket_id,
    rating
from current_ratings
