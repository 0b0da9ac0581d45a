-- One row per target: the sum of e to the log-score over all that they may be offered. Every item has its standing,
-- so only those that the target's history changes need be gone through.
select
    pairs.target,
    greatest(
        (select sum(standing) from next_standings)
            + sum(standing * case when $offers_repeats or has_had = 0 then exp(history_part) - 1 else -1 end),
        1e-9
    ) as total
from next_candidates as pairs
join next_standings on next_standings.item_key = pairs.item_key
group by pairs.target
