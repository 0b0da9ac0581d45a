-- `parameters`, with the counts of users and items as an export finds them when it runs.
-- input: given_rows
-- stored as: fit_parameters
select name, value from given_rows where name not in ('users', 'items', 'catalogue_items')
union all
select 'users', count(*) from user_keys
union all
select 'items', count(*) from item_tallies
union all
select 'catalogue_items', count(*) from catalogue
