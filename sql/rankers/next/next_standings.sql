-- One row per item: its standing before anything is known of the user, e to the sum of its own signals' parts.
-- supplies: standings when $ranker = 'next'
with summed as (
    select item_key, sum(signal_part(x, weight, 1)) as log_standing
    from item_signals
    join signal_weights on signal_weights.signal = item_signals.signal
    group by item_key
)

select catalogue.item_key, catalogue.item_id, exp(coalesce(log_standing, 0)) as standing
from catalogue
left join summed on summed.item_key = catalogue.item_key
