-- One row per target and item that may reach their first $n under `next` without being a candidate. A habit or the trees
-- may lower an item, so the target's own count as closed, and there are spare places for a shortlist and the heads.
select heads.target, heads.item_key
from list_heads(standings => next_standings, open_targets => deep_targets, spare => 50, offers_repeats => false) as heads
join deep_targets on deep_targets.target = heads.target
where has_history = 1
union all
select heads.target, heads.item_key
from list_heads(standings => visitor_standings, open_targets => deep_targets, spare => 120) as heads
join deep_targets on deep_targets.target = heads.target
where has_history = 0
