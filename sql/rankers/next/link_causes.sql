-- One row per pair, kind of link and item of the target's that leads there: its share of that link's lift.
-- input: target_pairs?
with led as (
    select
        history.target,
        links.item_key,
        links.link,
        history.item_key as via_item_key,
        history.of_last * links.weight as of_last,
        history.of_recent * links.weight as of_recent,
        history.of_all * links.weight as of_all
    from target_history as history
    join next_links as links on links.via_item_key = history.item_key
    join target_pairs on target_pairs.target = history.target and target_pairs.item_key = links.item_key
    where history.leads_on
)

select
    led.target,
    led.item_key,
    led.via_item_key,
    weights.signal,
    lifted(sum(of_last) over one_link, last_weight, last_scale) * of_last / sum(of_last) over one_link
        + lifted(sum(of_recent) over one_link, recent_weight, recent_scale) * of_recent / sum(of_recent) over one_link
        + lifted(sum(of_all) over one_link, all_weight, all_scale) * of_all / sum(of_all) over one_link
        as contribution
from led
join signal_weights as weights on weights.link = led.link
window one_link as (partition by led.target, led.item_key, led.link)
