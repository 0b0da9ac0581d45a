-- `list_places` under several --at-most, from a longer list that is only thinned. It is right for all but the `short_lists`.
-- input: kept_places, long_places
with placed as (
    select places.*, row_number() over (partition by places.target order by places.rank) as place
    from long_places as places
    join kept_places(uncapped => long_places) as kept on kept.target = places.target and kept.place = places.rank
)

select target, user_id, place as rank, item_key, item_id, score, prediction, basis
from placed
where place <= $n
