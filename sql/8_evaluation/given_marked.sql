-- One row per rating of a test user: whether it is outside the :given that they reveal.
select
    user_id,
    item_id,
    rating,
    rated_at,
    row_number() over (partition by user_id order by md5(concat(:salt, user_id, ':', item_id))) > :given
        as is_hidden
from user_marked
where is_hidden
