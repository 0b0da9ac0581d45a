-- One row per pair that may be recommended. Under `next`, the score is the chance that this item is the one.
-- supplies: item_scores when $by_events
select
    pairs.target,
    pairs.item_key,
    item_priors.item_id,
    case $ranker
        when 'next' then item_priors.prior * exp(pairs.lift) / softmax_totals.total
        when 'again' then pairs.lift
        else item_priors.prior
    end as score,
    cast(null as double) as prediction,
    case when pairs.lift > 0 then 'neighbours' else 'baseline' end as basis,
    softmax_totals.total
from event_candidates as pairs
join item_priors on item_priors.item_key = pairs.item_key
join softmax_totals on softmax_totals.target = pairs.target
where $include_rated or pairs.has_had = 0
