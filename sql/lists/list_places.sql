-- One row per user and place in their first $n.
-- input: targets
select targets.user_id, rank, item_key, item_id, score, prediction, basis, total
from ranked
join targets on targets.target = ranked.target
where ranked.rank <= $n
