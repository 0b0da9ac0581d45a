-- One row per pair that may be recommended: its prediction, and the user's affinity for the item.
-- input: pair_affinities
-- supplies: candidates otherwise
select
    estimates.target,
    estimates.item_key,
    estimates.item_id,
    estimates.prediction,
    estimates.basis,
    estimates.item_ratings,
    coalesce(affinities.affinity, 0) as affinity
from estimates
left join pair_affinities as affinities
    on affinities.target = estimates.target and affinities.item_key = estimates.item_key
-- PostgreSQL expects few rows from a bare IS NULL, and would then join them by nested loops.
where case when estimates.rating is null then true else $offers_repeats end
