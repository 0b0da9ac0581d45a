-- `within_caps`. Spark allows no window in a recursion, so it folds each target's ranking as an array.
-- input: uncapped
-- supplies: kept_places when $caps > 1
with of_places as (
    select
        target,
        cast(rank as bigint) as place,
        collect_list(case when category is not null then named_struct('name', concat(cap, '=', category), 'room', room) end) as categories
    from uncapped
    join item_categories on item_categories.item_key = uncapped.item_key
    group by target, rank
),

folded as (
    select target, aggregate(
        array_sort(collect_list(named_struct('place', place, 'categories', categories))),
        named_struct('places', array_repeat(cast(0 as bigint), 0), 'used', array_repeat('', 0)),
        (kept, offered) -> case
            when forall(offered.categories, own -> size(filter(kept.used, name -> name = own.name)) < own.room)
                then named_struct('places', array_append(kept.places, offered.place), 'used', concat(kept.used, offered.categories.name))
            else kept
        end
    ) as kept
    from of_places
    group by target
)

select target, explode(kept.places) as place
from folded
