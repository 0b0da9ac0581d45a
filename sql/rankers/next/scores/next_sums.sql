-- One row per pair, with the weighted sum of its signals as `total`. Three kinds of signal are gathered here.
--   Each kind of link is summed over the history, under each of the history's three weightings.
--   Each attribute of users gives how much the target's segment favours the item.
--   Each attribute of items gives, for a candidate, ln(1 + the target's share of the item's sort / everybody's share).
-- input: summed_pairs
with pairs as materialized (
    select * from summed_pairs
),

by_links as (
    select habits.target, links.item_key, summed_links()
    from habits
    join links on links.via_item_key = habits.item_key
    where strength >= least_strength and exists (select 1 from pairs where pairs.target = habits.target and pairs.item_key = links.item_key)
    group by habits.target, links.item_key
),

leanings as (
    select target, sort_key, ln(1 + sum(again_all / usual)) as leaning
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
    select
        target,
        item_key,
        each_attribute(max(case when attribute = k then leaning end) as sort_k, max(case when attribute = k then favour end) as segment_k)
    from by_attribute
    group by target, item_key
),

gathered as (
    select
        pairs.*,
        coalesce(together_last, 0) as together_last, coalesce(together_recent, 0) as together_recent, coalesce(together_all, 0) as together_all,
        coalesce(follows_last, 0) as follows_last, coalesce(follows_recent, 0) as follows_recent, coalesce(follows_all, 0) as follows_all,
        coalesce(near_last, 0) as near_last, coalesce(near_recent, 0) as near_recent, coalesce(near_all, 0) as near_all,
        coalesce(walk_last, 0) as walk_last, coalesce(walk_recent, 0) as walk_recent, coalesce(walk_all, 0) as walk_all,
        coalesce(alike_last, 0) as alike_last, coalesce(alike_recent, 0) as alike_recent, coalesce(alike_all, 0) as alike_all,
        each_attribute(coalesce(sort_k, 0) as sort_k, coalesce(segment_k, 0) as segment_k),
        coalesce(own.habit, 0) as habit,
        coalesce(own.had, 0) as has_had,
        item.standing
    from pairs
    join (select item_key, standing_part() as standing from item_signals) as item on item.item_key = pairs.item_key
    left join (select target, item_key, had, habit_part() as habit from habits) as own
        on own.target = pairs.target and own.item_key = pairs.item_key
    left join attributed on attributed.target = pairs.target and attributed.item_key = pairs.item_key
    left join by_links on by_links.target = pairs.target and by_links.item_key = pairs.item_key
)

select
    *,
    once(linked_part() + habit + standing + sum_attribute(part(sort_k) + part(segment_k))) as total,
    is_candidate and is_learned(has_had) as competes
from gathered
