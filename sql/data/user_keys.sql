-- One row per user who has chosen anything: their key, and their number of items.
-- Keys follow the ids' order, so they break ties.
-- input: choices
-- stored as: user_keys
-- indexed by: user_key, user_id
-- users in: user_id
select user_id, cast(row_number() over (order by bytewise(user_id)) as int) as user_key, count(*) as n
from choices
group by user_id
