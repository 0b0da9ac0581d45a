-- No rows: `reserves`, where there is no rule on items.
-- stored as: reserves
select user_id, cast(rank as int) as rank, 0 as item_key, item_id, score, prediction, basis
from top_lists
where false
