-- One row per item that passes --where, with its --boost and its value of --per. These are the user's own SQL on
-- the columns of `items`, which are read as they are now.
-- supplies: allowed_items when $has_item_rules
with ruled as (
    select sqlrec_key as item_key, cast(($boost_sql) as double) as boost, cast($per_column as string) as category
    from (select item_key as sqlrec_key, $id_as_in_items as item_id from catalogue) as listable
    left join items using (item_id)
    where ($where_sql)
)

select
    catalogue.item_key,
    catalogue.item_id,
    case
        when min(boost) >= 0 and max(boost) < 1e300 then min(boost)
        else cast(failure(concat('--boost must be 0 or more, but is not for the item ', catalogue.item_id)) as double)
    end as boost,
    min(category) as category
from ruled
join catalogue on catalogue.item_key = ruled.item_key
group by catalogue.item_key, catalogue.item_id
