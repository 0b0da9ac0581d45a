-- One row per item: how many baskets hold it, and how many baskets there are.
select
    basket_item_key,
    item_id,
    cast(count(*) as double) as n,
    (select cast(count(distinct basket) as double) from basket_items) as everywhere
from basket_items
group by basket_item_key, item_id
