-- One row per row of `items` that passes --where and is in every --only table, with its --boost and its category for
-- --at-most. These are the user's own SQL on the columns of `items`, which are read as they are now.
-- supplies: open_items when $has_item_rules
select
    sqlrec_key as item_key,
    sqlrec_id as item_id,
    cast(($boost_sql) as double) as boost,
    cast($per_column as string) as category
from (select item_key as sqlrec_key, item_id as sqlrec_id, $id_as_in_items as item_id from catalogue) as listable
left join items using (item_id)
where ($where_sql)
