-- One row per pair and item of the user's that was pooled for it: its part of the prediction.
-- input: contributions
-- supplies: causes when $ranker = 'prediction'
select
    contributions.target,
    contributions.item_key,
    contributions.via_item_key,
    'prediction' as signal,
    baselines.spread * contributions.shift as contribution
from contributions
join baselines on baselines.target = contributions.target and baselines.item_key = contributions.item_key
where contributions.source = 'similar_item'
