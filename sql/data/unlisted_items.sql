-- One row: how many items the data names, how many of those have no row in `items`, and an id from each side.
with named as (
    select cast(item_id as string) as item_text from ratings where item_id is not null
    union
    select cast(item_id as string) from events where item_id is not null
)

select
    count(*) as rated,
    count(*) - count(titles.item_text) as unlisted,
    min(case when titles.item_text is null then named.item_text end) as rated_example,
    (select min(item_text) from titles) as listed_example
from named
left join titles on titles.item_text = named.item_text
