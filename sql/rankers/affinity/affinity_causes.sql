-- One row per pair and item of the target's that leads to it: its part of the score, or if not $scaled, of the
-- affinity, which puts the parts in the same order.
-- input: target_pairs?, rank_links
-- supplies: causes when $ranker in ('ease', 'cooccurrence')
with led as (
    select own.target, rank_links.item_key, rank_links.via_item_key, rank_links.weight
    from target_history as own
    join rank_links on rank_links.via_item_key = own.item_key
    join target_pairs on target_pairs.target = own.target and target_pairs.item_key = rank_links.item_key
)

select target, item_key, via_item_key, $signal as signal, weight as contribution
from led
where not $scaled
union all
select led.target, led.item_key, via_item_key, $signal as signal, led.weight * scores.chance as contribution
from led
join affinity_scores as scores on scores.target = led.target and scores.item_key = led.item_key
where $scaled
