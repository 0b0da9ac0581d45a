-- One row per user and item that their items lead to: the sum of those links. The term that adds 0 keeps
-- DuckDB from grouping every link ahead of the join, which would cost more than the whole answer.
-- input: rank_links
-- supplies: pair_affinities otherwise
select own.target, rank_links.item_key, sum(rank_links.weight + 0 * own.is_citable) as affinity
from target_history as own
join rank_links on rank_links.via_item_key = own.item_key
group by own.target, rank_links.item_key
