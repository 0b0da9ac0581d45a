-- An affinity has one signal, so the strongest cause is one GROUP BY.
-- input: rank_links, target_pairs
-- faster form of: strongest_causes when $for_one and $ranker in ('ease', 'cooccurrence')
select 0 as target, rank_links.item_key, key_in(max(weight_key(weight, via_item_key))) as via_item_key, $signal as signal
from target_history as own
join rank_links on rank_links.via_item_key = own.item_key
where own.is_citable = 1 and weight > 0 and (rank_links.item_key in (select item_key from target_pairs)) is true
group by rank_links.item_key
