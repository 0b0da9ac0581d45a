-- One row per target and place in their first $n.
select targets.target, targets.user_id, rank, item_key, item_id, score, prediction, basis
from ranked
join targets on targets.target = ranked.target
where ranked.rank <= $n
