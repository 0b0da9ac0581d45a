-- One row per item and item that it leads to. Where either is past EASE's limit, their co-occurrence stands in.
-- supplies: rank_links when $ranker = 'ease'
-- stored as: rank_links
-- indexed by: via_item_key
select via_item_key, item_key, weight
from ease_weights
union all
select
    cooccurring_items.subject,
    cooccurring_items.other,
    stand_in_weight(cooccurring_items.overlap, one.n, another.n)
from cooccurring_items
join item_tallies as one on one.item_key = cooccurring_items.subject
join item_tallies as another on another.item_key = cooccurring_items.other
where greatest(one.popularity_rank, another.popularity_rank) > $ease_items
order by via_item_key
