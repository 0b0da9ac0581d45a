-- One row per column of `items` or `users`: how many rows have a value in it, and how many values there are.
with of_users as (
    select cells, names_in(cells) as name from users
)

select 'items' as side, name, count(*) as filled, count(distinct content) as different
from item_cells
group by name
union all
select 'users', name, count(cell(cells, name)), count(distinct cell(cells, name))
from of_users
where name <> 'user_id' and cell(cells, name) <> ''
group by name
