-- One row per target and item: what the target's history adds to its log-score, and whether they have had it.
-- `target_pairs` narrows only the items that no link reaches.
-- input: target_pairs?
with reached as (
    select
        target,
        item_key,
        signal_part(of_last, last_weight, last_scale)
            + signal_part(of_recent, recent_weight, recent_scale)
            + signal_part(of_all, all_weight, all_scale) as part,
        0 as has_had
    from link_signals
    join signal_weights on signal_weights.signal_key = link_signals.signal_key
    union all
    select target, item_key, 0, has_had from target_history
    union all
    select targets.target, catalogue.item_key, 0, 0
    from targets
    cross join catalogue
    join target_pairs on target_pairs.target = targets.target and target_pairs.item_key = catalogue.item_key
)

select target, item_key, sum(part) as history_part, max(has_had) as has_had
from reached
group by target, item_key
