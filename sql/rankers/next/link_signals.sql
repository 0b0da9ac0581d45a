-- One row per target, item and signal that reaches it from their history: the links' sum under each weighting of the
-- history. A signal that was fitted no weight would add nothing.
select
    history.target,
    links.item_key,
    links.signal_key,
    sum(history.of_last * links.weight) as of_last,
    sum(history.of_recent * links.weight) as of_recent,
    sum(history.of_all * links.weight) as of_all
from target_history as history
join links on links.via_item_key = history.item_key
join signal_weights as weights on weights.signal_key = links.signal_key
where history.leads_on and last_weight + recent_weight + all_weight > 0
group by history.target, links.item_key, links.signal_key
union all
-- An item leads to itself where it may come again, or where a user may have shown interest without having had it.
select history.target, history.item_key, weights.signal_key, of_last, of_recent, of_all
from target_history as history
join signal_weights as weights on weights.signal = 'again'
where $links_repeats and history.leads_on
