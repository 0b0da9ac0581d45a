-- One row: the joined rows that comparing all users, or all items, would take.
select
    (select sum(cast(n as double) * n) from item_profiles) as user_work,
    (select sum(cast(n as double) * n) from user_profiles) as item_work
