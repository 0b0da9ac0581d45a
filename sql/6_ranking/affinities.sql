-- One row per user and item that their items lead to: the sum of those links.
select own_ratings.asker, rank_links.item_key, sum(rank_links.weight) as affinity
from own_ratings
join rank_links on rank_links.via_item_key = own_ratings.item_key
group by own_ratings.asker, rank_links.item_key
