-- One row per rating that EM explains: all of them, or a seeded sample, numbered user by user.
with drawn as (
    select user_key, item_key, level
    from levelled_ratings
    order by draw(concat('em:', user_key, ':', item_key))
    limit $em_sample_size
)

select cast(row_number() over (order by user_key, item_key) as int) as sample_key, user_key, item_key, level
from drawn
