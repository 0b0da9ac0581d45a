-- One row per target: the sum of e to the log-score over all that they may be offered. Every item has its prior,
-- so only those that the target's history changes need be gone through.
select
    pairs.target,
    greatest(
        (select sum(prior) from item_priors)
            + sum(item_priors.prior * case when $include_rated or has_had = 0 then exp(lift) - 1 else -1 end),
        1e-9
    ) as total
from event_candidates as pairs
join item_priors on item_priors.item_key = pairs.item_key
where $ranker = 'next'
group by pairs.target
union all
select target, cast(1 as double) as total
from event_targets
where $ranker <> 'next'
