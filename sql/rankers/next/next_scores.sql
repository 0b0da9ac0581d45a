-- One row per pair that may be recommended. The score is a softmax: the chance that this item is the one.
-- supplies: item_scores when $ranker = 'next'
select
    pairs.target,
    pairs.item_key,
    next_standings.item_id,
    next_standings.standing * exp(pairs.history_part) / softmax_totals.total as score,
    cast(null as double) as prediction,
    case when pairs.history_part > 0 then 'neighbours' else 'baseline' end as basis,
    softmax_totals.total
from next_candidates as pairs
join next_standings on next_standings.item_key = pairs.item_key
join softmax_totals on softmax_totals.target = pairs.target
where $offers_repeats or pairs.has_had = 0
