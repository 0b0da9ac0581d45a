-- One row per weight that was written into a script or a package, by key. For an item that has entered EASE's
-- matrix since, co-occurrence stands in.
-- input: written_weights
-- stored as: ease_weights
with known as (
    select via_item_text as item_text from written_weights union select item_text from written_weights
),

in_matrix as (
    select tallies.item_key, tallies.n, cast(item_id as string) as item_text, known.item_text is null as is_new
    from item_tallies as tallies
    join catalogue on catalogue.item_key = tallies.item_key
    left join known on known.item_text = cast(item_id as string)
    where tallies.popularity_rank <= $ease_items
)

select via.item_key as via_item_key, item.item_key, written.weight
from written_weights as written
join in_matrix as via on via.item_text = written.via_item_text
join in_matrix as item on item.item_text = written.item_text
union all
select one.item_key, another.item_key, stand_in_weight(cooccurring_items.overlap, one.n, another.n)
from cooccurring_items
join in_matrix as one on one.item_key = cooccurring_items.subject
join in_matrix as another on another.item_key = cooccurring_items.other
where one.is_new or another.is_new
