-- One row per target and item that their history leads to, or that `target_pairs` names. The candidates are the 70 that
-- it leads to most strongly, or 200 if it leads to over 700; the target's own items; those that their segments favour; and the heads.
-- input: target_pairs?
-- supplies: summed_pairs otherwise
with proposed as (
    select target, links.item_key, (again_last + again_recent + again_all) * strength as pull, 0 as is_free, 0 as is_named, 0 as is_favoured
    from habits
    join links on links.via_item_key = habits.item_key
    where strength >= least_strength
    union all
    select target, item_key, 0, 1, 0, 0 from habits
    union all
    select target, item_key, 0, 1, 0, 0 from targets cross join item_signals where is_head
    union all
    select target, item_key, 0, 1, 0, 1 from favoured_items where $has_segments
    union all
    select targets.target, catalogue.item_key, 0, 0, 1, 0
    from targets
    cross join catalogue
    join target_pairs on target_pairs.target = targets.target and target_pairs.item_key = catalogue.item_key
),

pulled as (
    select
        target,
        item_key,
        case when max(is_free) = 0 and sum(pull) > 0 then weight_key(sum(pull), item_key) end as pull,
        max(is_free) as is_free,
        max(is_named) as is_named,
        case when $has_segments then max(is_favoured) else 0 end as is_favoured
    from proposed
    group by target, item_key
),

weakest as (
    select
        target,
        case when count(pull) > 700 then nth_largest(pull, 200) else nth_largest(pull, 70) end as kept,
        max(is_named) as has_named,
        max(is_favoured) as in_a_segment
    from pulled
    group by target
)

select pulled.target, item_key, is_free = 1 or coalesce(pull >= kept, false) as is_candidate, is_named, has_named, in_a_segment
from pulled
join weakest on weakest.target = pulled.target
