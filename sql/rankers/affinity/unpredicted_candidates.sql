-- One row per pair that may be recommended where there is no predictor: the target's affinity for the item.
-- input: pair_affinities, target_pairs?
-- supplies: candidates when $predictor = 'none'
select
    targets.target,
    catalogue.item_key,
    catalogue.item_id,
    cast(null as double) as prediction,
    'baseline' as basis,
    catalogue.n as item_ratings,
    coalesce(affinities.affinity, 0) as affinity
from targets
cross join catalogue
join target_pairs on target_pairs.target = targets.target and target_pairs.item_key = catalogue.item_key
left join pair_affinities as affinities on affinities.target = targets.target and affinities.item_key = catalogue.item_key
left join target_history as own on own.target = targets.target and own.item_key = catalogue.item_key
where case when own.target is null then true else $offers_repeats end
