-- `next_candidates`, with the weighted sum of their signals as `total`. The attributes' signals are gathered here.
--   Each attribute of users gives how much the target's segment favours the item.
--   Each attribute of items gives, for a candidate, ln(1 + the target's share of the item's sort / everybody's share).
with pairs as (
    select * from next_candidates
),

leanings as (
    select target, sort_key, leaning_to_sort() as leaning
    from habits
    join item_sorts on item_sorts.item_key = habits.item_key
    group by target, sort_key
),

by_attribute as (
    select target, 0 as item_key, 0 as attribute, 0 as leaning, 0 as favour from targets where false
    union all
    select pairs.target, pairs.item_key, attribute, leaning, 0
    from pairs
    join item_sorts on item_sorts.item_key = pairs.item_key
    join leanings on leanings.target = pairs.target and leanings.sort_key = item_sorts.sort_key
    where $has_sorts and is_candidate
    union all
    select target, item_key, attribute, 0, favour from favoured_items where $has_segments
),

attributed as (
    select target, item_key, attribute_signals()
    from by_attribute
    group by target, item_key
),

gathered as (
    select pairs.*, each_attribute(coalesce(sort_k, 0) as sort_k, coalesce(segment_k, 0) as segment_k)
    from pairs
    left join attributed on attributed.target = pairs.target and attributed.item_key = pairs.item_key
)

-- `habit` is not passed on. If all that `total` reads were, Spark would spend minutes on what follows from the formula.
select
    gathered.*,
    coalesce(own.had, 0) as has_had,
    item.standing,
    once(linked_part() + coalesce(own.habit, 0) + standing + attributes_part()) as total,
    is_candidate and is_learned(coalesce(own.had, 0)) as competes
from gathered
join (select item_key, standing_part() as standing from item_signals) as item on item.item_key = gathered.item_key
left join (select target, item_key, had, habit_part() as habit from habits) as own
    on own.target = gathered.target and own.item_key = gathered.item_key
