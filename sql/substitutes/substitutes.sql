-- One row per item and each of up to 40 that could stand in for it. The similarity is the product of four shares:
--   of the same sort: the cosine of their words in the catalogue, cubed so that it decides most;
--   chosen by the same users: the cosine of their users, or what chance would give two items of their sizes;
--   seldom together: the share of the item's baskets that lack the other;
--   selling: next to nothing for an item that nobody has taken.
-- Only where the catalogue likens an item to no other do its neighbours stand in.
-- input: word_links, via_items?
-- stored as: substitutes
-- indexed by: item_id
with found as (
    select item_key as via_item_key, item_key, 0 as alike, 0 as by_users, 0 as confidence from catalogue where 0 = item_key
    union all
    select via_item_key, item_key, alike, 0, 0 from word_links where $has_words
    union all
    select subject, other, 0, similarity, 0 from item_links where $keeps_neighbours
    union all
    select one.item_key, another.item_key, 0, 0, confidence
    from best_companions
    join catalogue as one on one.item_id = best_companions.item_id
    join catalogue as another on another.item_id = best_companions.other_id
    where $keeps_baskets
),

paired as (
    select
        via_item_key, found.item_key, max(alike) as alike, max(by_users) as by_users, max(confidence) as confidence,
        max(max(alike)) over (partition by via_item_key) > 0 as is_described
    from found
    join via_items on via_items.item_key = found.via_item_key
    group by via_item_key, found.item_key
),

scored as (
    select
        one.item_id,
        another.item_id as other_id,
        another.popularity_rank,
        least(cast(
            case when is_described then alike * alike * alike else 1 end
            * sqrt(greatest(by_users, sqrt((one.n + 1.0) * (another.n + 1.0)) / (greatest($takers, one.n, another.n) + 1)))
            * (1 - 0.99 * confidence)
            * (another.n + 0.01) / (another.n + 3)
        as double), 1) as similarity
    from paired
    join catalogue as one on one.item_key = paired.via_item_key
    join catalogue as another on another.item_key = paired.item_key
    where alike > 0 or (by_users > 0 and not is_described)
),

placed as (
    select *, row_number() over (partition by item_id order by weight_key(similarity, popularity_rank) desc) as place
    from scored
)

select item_id, cast(place as int) as place, other_id, similarity
from placed
where place <= 40
order by item_id
