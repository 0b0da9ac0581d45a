-- One row per item and item that it leads to. Where either is past EASE's limit, their co-occurrence
-- stands in, on EASE's scale: the weight that the two would get if no other item were related.
select via_item_key, item_key, weight
from ease_weights
union all
select
    cooccurring_items.subject,
    cooccurring_items.other,
    cooccurring_items.overlap / (greatest(one.n, another.n) + :ease_reg)
from cooccurring_items
join item_profiles as one on one.item_key = cooccurring_items.subject
join item_profiles as another on another.item_key = cooccurring_items.other
where greatest(one.popularity_rank, another.popularity_rank) > :ease_items
order by via_item_key
