-- One row per target and item that their history leads to, or that `target_pairs` names. Each kind of link is summed over
-- the history, under each of its three weightings.
-- The candidates are the target's own items, the heads, those that their segments favour, and the 70 others that the history
-- pulls towards most. Where it reaches very many, that is 200.
-- input: target_pairs?
with unlinked as (
    select target, item_key, 1 as is_free, 0 as is_favoured from habits
    union all
    select target, item_key, 1, 0 from targets cross join item_signals where is_head
    union all
    select target, item_key, 1, 1 from favoured_items where $has_segments
    union all
    select targets.target, catalogue.item_key, 0, 0
    from targets
    cross join catalogue
    join target_pairs on target_pairs.target = targets.target and target_pairs.item_key = catalogue.item_key
),

reached as (
    select
        target, links.item_key, 0 as is_free, 0 as is_favoured,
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
        max(is_favoured) as is_favoured,
        pull_key() as pull
    from reached
    group by target, item_key
)

select
    *,
    is_a_candidate(target) as is_candidate,
    max(is_favoured) over (partition by target) as in_a_segment,
    true as is_wanted  -- A faster form may say that an answer can do without the pair.
from summed
