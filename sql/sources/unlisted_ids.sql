-- One row: how many items or users the data names, how many of those have no row in their own table, and an id from
-- each side.
-- input: described
with named as (
    select cast($id_column as string) as id from ratings
    union
    select cast($id_column as string) from events
),

listed_ids as (
    select distinct cast($id_column as string) as id from described
)

select
    count(*) as named,
    count(*) - count(listed_ids.id) as unlisted,
    min(case when listed_ids.id is null then named.id end) as unlisted_example,
    (select min(id) from listed_ids) as listed_example
from named
left join listed_ids on listed_ids.id = named.id
where named.id is not null
