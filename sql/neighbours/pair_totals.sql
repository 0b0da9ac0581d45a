-- One row: how much there is to compare, and the joined rows that comparing all users, or all items, would take.
with of_users as (
    select coalesce(sum(n), 0) as ratings, count(*) as users, coalesce(sum(cast(n as double) * n), 0) as item_work
    from user_keys
),

of_items as (
    select count(*) as items, coalesce(sum(cast(n as double) * n), 0) as user_work from item_tallies
)

select ratings, users, items, user_work, item_work, (select count(*) from catalogue) as catalogue_items
from of_users
cross join of_items
