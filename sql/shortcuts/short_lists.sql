-- One row per user whose longer list ran out before it had given $n places.
-- input: long_places
select user_id
from long_places
where rank = $depth and target not in (select target from list_places where rank = $n)
