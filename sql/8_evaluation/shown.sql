-- One row per rating that a method may see.
select user_id, item_id, rating, rated_at
from marked
where not is_hidden
