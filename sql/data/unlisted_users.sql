-- One row: how many users the data names, how many of those have a row in `users`, and an id from each side.
with named as (
    select cast(user_id as string) as user_text from ratings where user_id is not null
    union
    select cast(user_id as string) from events where user_id is not null
)

select
    count(*) as named,
    count(described.user_text) as listed,
    min(named.user_text) as named_example,
    (select min(cast(user_id as string)) from users) as listed_example
from named
left join (select distinct cast(user_id as string) as user_text from users) as described on described.user_text = named.user_text
