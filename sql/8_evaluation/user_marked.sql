-- One row per rating: whether its user is outside the :train_users who are drawn for training.
with drawn as (
    select user_id, row_number() over (order by md5(concat(:salt, user_id))) as turn
    from (select distinct user_id from evaluated) as users
)

select evaluated.user_id, evaluated.item_id, evaluated.rating, evaluated.rated_at,
    drawn.turn > :train_users as is_hidden
from evaluated
join drawn on drawn.user_id = evaluated.user_id
