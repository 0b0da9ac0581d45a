-- One row per target, item and kind of link that reaches it: the links' sum under each weighting of the history.
-- A kind that was fitted no weight would add nothing.
select
    history.target,
    links.item_key,
    links.link,
    sum(history.of_last * links.weight) as of_last,
    sum(history.of_recent * links.weight) as of_recent,
    sum(history.of_all * links.weight) as of_all
from target_history as history
join next_links as links on links.via_item_key = history.item_key
join signal_weights as weights on weights.link = links.link
where history.leads_on and last_weight + recent_weight + all_weight > 0
group by history.target, links.item_key, links.link
