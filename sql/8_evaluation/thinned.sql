-- `shown`, with fewer than :item_ratings_below random ratings of each item.
with drawn as (
    select user_id, item_id, rating, rated_at,
        row_number() over (partition by item_id order by md5(concat('thin', :salt, user_id, ':', item_id))) as turn
    from shown
)

select user_id, item_id, rating, rated_at
from drawn
where turn < :item_ratings_below
