-- One row per user and item: the latest usable rating. Tables have no row order, so of two
-- ratings with the same time the higher counts.
-- supplies: choices otherwise
with dated as (
    select
        user_id,
        item_id,
        rating,
        rated_at,
        row_number() over (
            partition by user_id, item_id order by rated_at desc nulls last, rating desc
        ) as recency
    from ratings
    where user_id is not null
        and item_id is not null
        and abs(rating) < 1e15  -- Also false for NULL, NaN and infinity.
)

select user_id, item_id, rating, rated_at
from dated
where recency = 1
