-- One row per target, item and kind of link: what it adds to the log-score.
select
    signals.target,
    signals.item_key,
    lifted(of_last, last_weight, last_scale)
        + lifted(of_recent, recent_weight, recent_scale)
        + lifted(of_all, all_weight, all_scale) as lift
from signals
join signal_weights as weights on weights.link = signals.link
