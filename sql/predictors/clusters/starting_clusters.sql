-- One row per user: they are dealt at random into $clusters equal clusters.
select user_key, cast(row_number() over (order by draw(cast(user_id as string))) % $clusters + 1 as int) as cluster
from user_keys
