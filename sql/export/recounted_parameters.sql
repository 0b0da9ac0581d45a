-- One row per fitted number, with the counts of users and items as a script finds them.
select name, value from parameters where name not in ('users', 'items')
union all
select 'users', count(*) from user_profiles
union all
select 'items', count(*) from item_profiles
