-- One row per pair being loaded, sorted so that one user's ratings lie together on disk.
select user_id, item_id, rating, rated_at
from loaded
order by user_id, item_id
