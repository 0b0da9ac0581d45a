-- A narrow pass finds the candidates, and the links are summed only for the pairs that an answer may hold. A target's list
-- needs the other linked items only if it needs named ones.
-- input: target_pairs?
-- faster form of: next_candidates when $in_batch
with proposed as (
    select target, links.item_key, link_pull() as pull, 0 as is_free, 0 as is_named, 0 as is_favoured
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

of_targets as (
    select target, count(pull) as reached, nth_largest(pull, 70) as kept, max(is_named) as has_named, max(is_favoured) as in_a_segment
    from pulled
    group by target
),

-- The larger heap is built only for those who need it.
of_far_reaching as (
    select target, nth_largest(pull, 200) as kept
    from pulled
    where target in (select target from of_targets where are_far_reaching(reached))
    group by target
),

weakest as (
    select of_targets.target, coalesce(of_far_reaching.kept, of_targets.kept) as kept, has_named, in_a_segment
    from of_targets
    left join of_far_reaching on of_far_reaching.target = of_targets.target
),

needed as materialized (
    select pulled.target, item_key, is_free = 1 or coalesce(pull >= kept, false) as is_candidate, is_named, has_named, in_a_segment
    from pulled
    join weakest on weakest.target = pulled.target
    where is_free = 1 or pull >= kept or is_named = 1 or ($lists_go_deep and has_named = 1)
),

by_links as (
    select target, item_key, summed_links()
    from (
        select target, links.item_key, once(again_last) as again_last, again_recent, again_all, together, follows, near, walk, alike
        from habits
        join links on links.via_item_key = habits.item_key
        where strength >= least_strength
    ) as reached
    where exists (select 1 from needed where needed.target = reached.target and needed.item_key = reached.item_key)
    group by target, item_key
)

select
    needed.target,
    needed.item_key,
    coalesce(together_last, 0) as together_last, coalesce(together_recent, 0) as together_recent, coalesce(together_all, 0) as together_all,
    coalesce(follows_last, 0) as follows_last, coalesce(follows_recent, 0) as follows_recent, coalesce(follows_all, 0) as follows_all,
    coalesce(near_last, 0) as near_last, coalesce(near_recent, 0) as near_recent, coalesce(near_all, 0) as near_all,
    coalesce(walk_last, 0) as walk_last, coalesce(walk_recent, 0) as walk_recent, coalesce(walk_all, 0) as walk_all,
    coalesce(alike_last, 0) as alike_last, coalesce(alike_recent, 0) as alike_recent, coalesce(alike_all, 0) as alike_all,
    is_candidate,
    in_a_segment,
    is_named = 1 or ($lists_go_deep and has_named = 1) as is_wanted
from needed
left join by_links on by_links.target = needed.target and by_links.item_key = needed.item_key
