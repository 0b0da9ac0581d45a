-- One row per thing that a user did with an item: an event, or a rating. A model of ratings is given no `events`.
select user_id, item_id, occurred_at, kind, quantity, basket_id, cast(null as double) as rating
from events
where item_id is not null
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
