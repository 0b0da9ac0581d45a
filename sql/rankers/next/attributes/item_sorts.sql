-- One row per item and attribute of items. A sort is one value of one attribute, such as the category "tea". `usual` is its
-- share of all that users have taken.
-- stored as: item_sorts
-- indexed by: item_key
with valued as (
    select item_cells.item_key, attribute, content, exp(popular) - 1 as users
    from (select *, $attribute_number as attribute from item_cells) as item_cells
    join item_signals on item_signals.item_key = item_cells.item_key
    where attribute is not null
),

sorts as (
    select
        attribute,
        content,
        cast(row_number() over (order by attribute, min(item_key)) as int) as sort_key,
        (sum(users) + 1) / (select sum(exp(popular) - 1) + 1 from item_signals) as usual
    from valued
    group by attribute, content
)

select valued.item_key, valued.attribute, sort_key, usual, valued.content
from valued
join sorts on sorts.attribute = valued.attribute and sorts.content = valued.content
order by 1
