-- One row per target and place in their first $n.
-- input: ranks
select targets.target, targets.user_id, rank, item_key, item_id, score, prediction, basis
from ranks
join targets on targets.target = ranks.target
where ranks.rank <= $n
