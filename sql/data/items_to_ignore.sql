-- One row per item that meets --ignore, which is the user's own SQL on the columns of `items`.
with named as (
    select item_id from ratings
    union all
    select item_id from events
    union all
    select item_id from items where $items_share_ids
)

select distinct sqlrec_text as item_text
from (select distinct cast(item_id as string) as sqlrec_text, $id_as_in_items as item_id from named) as listable
left join items using (item_id)
where sqlrec_text is not null and ($ignore_sql)
