-- One row per rating to be predicted, with its ids as text.
select row_position() as position, cast(user_id as string) as user_id, cast(item_id as string) as item_id, rating
from marked
where is_hidden
