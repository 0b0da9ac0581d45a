-- `next_candidates`, with the weighted sum of their signals as `total`. Each attribute of items gives one more signal:
-- ln(1 + the target's share of the item's sort / everybody's share).
with leanings as (
    select target, sort_key, attribute, ln(1 + sum(again_all / usual)) as leaning
    from habits
    join item_sorts on item_sorts.item_key = habits.item_key
    group by target, sort_key, attribute
),

pairs as (
    select * from next_candidates
),

by_sort as (
    select pairs.target, pairs.item_key, each_attribute(max(case when leanings.attribute = k then leaning end) as sort_k)
    from pairs
    join item_sorts on item_sorts.item_key = pairs.item_key
    join leanings on leanings.target = pairs.target and leanings.sort_key = item_sorts.sort_key
    where is_candidate = 1
    group by pairs.target, pairs.item_key
),

with_sorts as (
    select *, each_attribute(0 as sort_k) from pairs where not $has_sorts
    union all
    select pairs.*, each_attribute(coalesce(sort_k, 0) as sort_k)
    from pairs
    left join by_sort on by_sort.target = pairs.target and by_sort.item_key = pairs.item_key
    where $has_sorts
),

standings_of_items as (
    select item_key, standing_part() as standing from item_signals
)

select
    with_sorts.*,
    standing,
    once(linked_part() + habit + standing + sum_attribute(part(sort_k) + part(segment_k))) as total,
    is_candidate = 1 and is_learned(has_had) as competes
from with_sorts
join standings_of_items on standings_of_items.item_key = with_sorts.item_key
