-- One row per row of `users`, with its id as the ratings and events have theirs.
select user_id
from (select $user_as_logged as user_id from users) as described
where user_id is not null
