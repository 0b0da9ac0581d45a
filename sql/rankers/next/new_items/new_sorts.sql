-- `item_sorts` for the new items, where the fit knew the sort.
select new_cells.item_key, sorts.attribute, sort_key, usual, sorts.content
from (select *, $attribute_number as attribute from item_cells where item_key in (select item_key from new_items)) as new_cells
join (select distinct attribute, sort_key, usual, content from item_sorts) as sorts
    on sorts.attribute = new_cells.attribute and sorts.content = new_cells.content
