-- One row for the user to be forgotten, if anything is stored of them, under each name that tables use.
with named as (
    select user_id from ratings where cast(user_id as string) in (select cast(user_id as string) from requests)
    union
    select user_id from known_users where cast(user_id as string) in (select cast(user_id as string) from requests)
)

select named.user_id, known_users.user_key as subject, known_users.user_key as other
from named
left join known_users on known_users.user_id = named.user_id
