-- `changed_users` where everybody is known to be new, as under Given-N.
with keyed as (
    select user_id, cast(:users + row_number() over (order by bytewise(user_id)) as int) as user_key
    from (select distinct user_id from ratings) as users
)

select user_id, user_key, user_key as subject
from keyed
