-- No rows: `reserves`, where there is no rule on items or no stored list.
-- stored as: reserves
select user_id, cast(rank as int) as rank, item_id, score
from top_lists
where false
