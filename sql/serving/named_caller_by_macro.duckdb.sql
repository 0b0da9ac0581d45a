-- A macro's argument has no type of its own. An id that cannot be of the schema's is a visitor's.
-- faster form of: named_caller
select 0 as target, sqlrec_called as user_id
from (
    select try(cast_to_type(sqlrec_user_id, sqlrec_id)) as sqlrec_called
    from (select any_value(user_id) as sqlrec_id from ratings where false) as typed
) as named
