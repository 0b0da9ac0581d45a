-- One row per item and column of `items` in which it has a value.
with named as (
    select item_id, cells, names_in(cells) as name
    from (select item_id, cells_of(sqlrec_row) as cells from items as sqlrec_row) as described
)

select catalogue.item_key, name, min(cell(cells, name)) as content
from named
join catalogue on cast(catalogue.item_id as string) = cast(named.item_id as string)
where name <> 'item_id' and cell(cells, name) <> ''
group by catalogue.item_key, name
