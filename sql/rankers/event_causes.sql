-- One row per pair and part of its score; under `next`, of its log-score.
-- Unless $scaled, only their order matters, and `next` leaves out those that no reason would cite.
-- input: target_pairs?
-- supplies: causes when $by_events
select target, item_key, via_item_key, signal, contribution
from link_causes
where $ranker = 'next' and contribution > 0
union all
select history.target, history.item_key, history.item_key as via_item_key, 'again' as signal, habit(times, age) as contribution
from target_history as history
join target_pairs on target_pairs.target = history.target and target_pairs.item_key = history.item_key
where $ranker = 'again'
union all
select event_targets.target, parts.item_key, cast(null as int) as via_item_key, parts.signal, parts.contribution
from event_targets
cross join own_parts as parts
join target_pairs on target_pairs.target = event_targets.target and target_pairs.item_key = parts.item_key
where $ranker in ('popular', 'trending') or ($ranker = 'next' and $scaled)
