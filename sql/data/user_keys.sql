-- One row per user: an integer for the heavy joins. Keys follow the ids' order, so they break ties.
select user_id, cast(row_number() over (order by bytewise(user_id)) as int) as user_key
from (select distinct user_id from feedback) as users
