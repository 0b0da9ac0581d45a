-- One row per user and place in their first :n.
select askers.user_id, ranked.rank, ranked.item_id, ranked.score, ranked.prediction, ranked.basis
from ranked
join askers on askers.asker = ranked.asker
where ranked.rank <= :n
