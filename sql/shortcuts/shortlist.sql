-- One row per user and item among their $shortlist strongest affinities, and among the $popular most popular items,
-- by which those with no affinity are ordered. No score exceeds its item's `appeal`, so an item that is left out
-- cannot score above the weakest that are kept.
-- input: allowed_items?, pairs_in_range?
with reached as (
    select target, item_key, affinity, 0 as is_popular from affinities where $popular = 0
    union all
    select target, item_key, sum(affinity) as affinity, max(is_popular) as is_popular
    from (
        select target, item_key, affinity, 0 as is_popular from affinities
        union all
        select target, item_key, 0, 1 from targets cross join catalogue where popularity_rank <= $popular
    ) as either
    where $popular > 0
    group by target, item_key
),

placed as (
    select
        reached.target,
        reached.item_key,
        reached.affinity,
        reached.is_popular,
        row_number() over (partition by reached.target order by reached.affinity desc) as place
    from reached
    join allowed_items on allowed_items.item_key = reached.item_key
    join pairs_in_range on pairs_in_range.target = reached.target and pairs_in_range.item_key = reached.item_key
    left join target_history as own on own.target = reached.target and own.item_key = reached.item_key
    where (reached.affinity > 0 or reached.is_popular = 1) and ($offers_repeats or own.target is null)
)

select target, item_key, affinity, place
from placed
where place <= $shortlist or is_popular = 1
