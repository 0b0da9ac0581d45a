-- The rows of `candidates_in_two_passes`. Spark would compute each of its parts again for every reader.
-- input: target_pairs?
-- faster form of: next_candidates when $in_batch
with unlinked as (
    select target, item_key, 1 as is_free, 0 as is_named, 0 as is_favoured from habits
    union all
    select target, item_key, 1, 0, 0 from targets cross join item_signals where is_head
    union all
    select target, item_key, 1, 0, 1 from favoured_items where $has_segments
    union all
    select targets.target, catalogue.item_key, 0, 1, 0
    from targets
    cross join catalogue
    join target_pairs on target_pairs.target = targets.target and target_pairs.item_key = catalogue.item_key
),

reached as (
    select
        target, links.item_key, 0 as is_free, 0 as is_named, 0 as is_favoured,
        again_last, again_recent, again_all, together, follows, near, walk, alike, strength
    from habits
    join links on links.via_item_key = habits.item_key
    where strength >= least_strength
    union all
    select *, 0, 0, 0, 0, 0, 0, 0, 0, 0 from unlinked
),

summed as (
    select
        target,
        item_key,
        summed_links(),
        max(is_free) as is_free,
        max(is_named) as is_named,
        max(is_favoured) as is_favoured,
        pull_key() as pull
    -- Dealt out by target once, the rows stay where they are for every sum and window that follows.
    from (select /*+ repartition(target) */ * from reached) as by_target
    group by target, item_key
),

judged as (
    select
        *,
        is_a_candidate(target) as is_candidate,
        max(is_favoured) over (partition by target) as in_a_segment,
        is_named = 1 or ($lists_go_deep and max(is_named) over (partition by target) = 1) as is_wanted
    from summed
)

select
    target,
    item_key,
    together_last, together_recent, together_all,
    follows_last, follows_recent, follows_all,
    near_last, near_recent, near_all,
    walk_last, walk_recent, walk_all,
    alike_last, alike_recent, alike_all,
    is_candidate,
    in_a_segment,
    is_wanted
from judged
where is_candidate or is_wanted
