-- The record of the listed users who joined on this call's day. A job that is run again should give the same mailing,
-- and not an empty one.
-- input: exposed
select *
from exposed
where cast(shown_at as date) = cast(cast($shown_at as timestamp) as date)
    and cast(user_id as string) in (select user_text from arms)
