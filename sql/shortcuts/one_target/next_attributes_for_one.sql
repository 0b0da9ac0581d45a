-- `next_pairs_for_one`, with the attributes' signals.
-- supplies: attributed_pairs when $has_sorts or $has_segments
with leanings as (
    select sort_key, leaning_to_sort() as leaning
    from habits
    join item_sorts on item_sorts.item_key = habits.item_key
    group by sort_key
),

by_attribute as (
    select pairs.item_key, attribute, leaning, 0 as favour
    from next_pairs_for_one as pairs
    join item_sorts on item_sorts.item_key = pairs.item_key
    join leanings on leanings.sort_key = item_sorts.sort_key
    where $has_sorts and is_candidate
    union all
    select item_key, attribute, 0 as leaning, favour from favoured_items where $has_segments
)

select pairs.*, each_attribute(coalesce(sort_k, 0) as sort_k, coalesce(segment_k, 0) as segment_k)
from next_pairs_for_one as pairs
left join (select item_key, attribute_signals() from by_attribute group by item_key) as attributed using (item_key)
