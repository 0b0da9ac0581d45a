-- `list_places`, by target.
-- input: targets
select targets.target, list_places.*
from list_places
join targets on targets.user_id = list_places.user_id
