-- One row per value of a column of `items` that takes two or more of the first ten places in two fifths of the stored lists,
-- and twice its share of the catalogue. The most overgrown comes first. A column with under four values is no category, and nor
-- is one with fractions, such as a price.
with in_lists as (
    select name, content, user_id, count(*) as places
    from top_lists
    join catalogue on catalogue.item_id = top_lists.item_id
    join item_cells on item_cells.item_key = catalogue.item_key
    where rank <= 10
    group by name, content, user_id
),

of_lists as (
    select name, content, cast(sum(places) as double) as places, count_if(places >= 2) as crowded from in_lists group by name, content
),

of_items as (
    select
        name, content, count(*) as holders, count(*) over (partition by name) as different,
        max(case when matches(content, '^-?[0-9]*[.][0-9]*[1-9]$') then 1 else 0 end) over (partition by name) as has_fractions
    from item_cells
    group by name, content
),

overall as (
    select count(distinct user_id) as lists, count(*) as places, (select cast(count(*) as double) from catalogue) as items
    from top_lists
    where rank <= 10
)

select of_lists.name, of_lists.content, crowded / cast(lists as double) as share, of_lists.places / lists as places
from of_lists
join of_items on of_items.name = of_lists.name and of_items.content = of_lists.content
cross join overall
where 5 * crowded >= 2 * lists and different >= 4 and has_fractions = 0
    and of_lists.places * overall.items >= 2.0 * holders * overall.places
order by of_lists.places / holders desc, of_lists.name, of_lists.content
