-- A macro's argument is written in as it was given. If that is a caller's `user_id`, it must not meet ours.
-- input: logged
-- faster form of: callers_rows
select sqlrec_id as user_id, * exclude (sqlrec_id)
from (
    select * from (select user_id as sqlrec_id, * exclude (user_id) from logged) as renamed
    where sqlrec_id = try(cast_to_type(sqlrec_user_id, sqlrec_id))
) as theirs
