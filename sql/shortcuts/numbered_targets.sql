-- `targets`, with integers for the heavy joins, and for cutting them into blocks.
select cast(row_number() over (order by bytewise(user_id)) as int) as target, user_id
from targets
