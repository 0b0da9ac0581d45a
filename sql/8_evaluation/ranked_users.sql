-- One row per user whose list is marked: those who liked a hidden item, or a seeded sample of them.
select user_id
from (select distinct user_id from hidden where rating >= :liked) as users
order by md5(concat('ranked:', user_id))
limit :ranked_users
