-- One row per hidden item that its user liked, for all such users or a seeded sample of them.
with ranked_users as (
    select user_id
    from (select distinct user_id from test_part where rating >= $liked) as users
    order by draw(concat('ranked:', user_id))
    limit $ranked_users
)

select test_part.user_id, test_part.item_id, false as is_repeat
from test_part
join ranked_users on ranked_users.user_id = test_part.user_id
where test_part.rating >= $liked
