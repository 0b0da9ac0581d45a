-- One row: the joined rows that comparing all users, or all items, would take.
select
    (select coalesce(sum(cast(n as double) * n), 0) from item_profiles) as user_work,
    (select coalesce(sum(cast(n as double) * n), 0) from user_profiles) as item_work
