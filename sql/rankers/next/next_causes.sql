-- One row per pair and part of its log-score. A signal's part is shared among the target's items that lead there.
-- Unless $scaled, the parts that no reason would cite are left out.
-- input: target_pairs?
-- supplies: causes when $ranker = 'next'
with leads as (
    select via_item_key, item_key, signal_key, weight from links
    union all
    select item_key, item_key, signal_key, 1
    from catalogue
    join signal_weights on signal_weights.signal = 'again'
    where $links_repeats
),

led as (
    select
        history.target,
        leads.item_key,
        leads.signal_key,
        history.item_key as via_item_key,
        history.of_last * leads.weight as of_last,
        history.of_recent * leads.weight as of_recent,
        history.of_all * leads.weight as of_all
    from target_history as history
    join leads on leads.via_item_key = history.item_key
    join target_pairs on target_pairs.target = history.target and target_pairs.item_key = leads.item_key
    where history.leads_on
),

shared as (
    select
        led.target,
        led.item_key,
        led.via_item_key,
        weights.signal,
        signal_part(sum(of_last) over one_signal, last_weight, last_scale) * of_last / sum(of_last) over one_signal
            + signal_part(sum(of_recent) over one_signal, recent_weight, recent_scale) * of_recent / sum(of_recent) over one_signal
            + signal_part(sum(of_all) over one_signal, all_weight, all_scale) * of_all / sum(of_all) over one_signal
            as contribution
    from led
    join signal_weights as weights on weights.signal_key = led.signal_key
    window one_signal as (partition by led.target, led.item_key, led.signal_key)
)

select target, item_key, via_item_key, signal, contribution
from shared
where contribution > 0
union all
select targets.target, own.item_key, cast(null as int), own.signal, signal_part(own.x, weights.weight, 1)
from targets
cross join item_signals as own
join signal_weights as weights on weights.signal = own.signal
join target_pairs on target_pairs.target = targets.target and target_pairs.item_key = own.item_key
where $scaled
