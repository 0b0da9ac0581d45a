-- One row per rating that EM explains: all of them, or a seeded sample, numbered user by user.
with rated_places as (
    select item_key, row_number() over (order by item_key) as place from item_profiles  -- Unrated items move no draw.
),

drawn as (
    select user_key, levelled_ratings.item_key, level
    from levelled_ratings
    join rated_places on rated_places.item_key = levelled_ratings.item_key
    order by draw(concat('em:', user_key, ':', place))
    limit $em_sample_size
)

select cast(row_number() over (order by user_key, item_key) as int) as sample_key, user_key, item_key, level
from drawn
