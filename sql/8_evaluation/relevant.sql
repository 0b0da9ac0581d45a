-- One row per hidden item that a ranked user liked.
select hidden.user_id, hidden.item_id
from hidden
join ranked_users on ranked_users.user_id = hidden.user_id
where hidden.rating >= :liked
