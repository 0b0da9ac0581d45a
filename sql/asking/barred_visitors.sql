-- One row per visitor to whom some item is barred.
select * from visitors
where $ranges > 0 or target in (select target from excluded_pairs(asking_users => visitors))
