-- One row per pair that may be recommended, for a ranker that puts the items in one order for everybody.
-- input: standings, target_pairs?
-- supplies: item_scores otherwise
select
    targets.target,
    standings.item_key,
    standings.item_id,
    standings.standing as score,
    cast(null as double) as prediction,
    'baseline' as basis
from targets
cross join standings
join target_pairs on target_pairs.target = targets.target and target_pairs.item_key = standings.item_key
left join target_history as own on own.target = targets.target and own.item_key = standings.item_key
where case when own.has_had = 1 then $offers_repeats else true end
