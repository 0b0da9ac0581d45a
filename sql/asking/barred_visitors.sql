-- One row per visitor to whom some item is barred.
select * from visitors
where target in (select target from excluded_pairs(asking_users => visitors))
