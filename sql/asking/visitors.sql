-- One row per user who is asked about, and whom the model does not know.
-- input: requests
select position as target, position, user_id
from requests
where not exists (select 1 from targets where cast(targets.user_id as string) = cast(requests.user_id as string))
