-- One row per rating, event or row of `items` that is of a product. Under --ignore, a model reads its data through this.
-- input: logged
select *
from logged
where not exists (select 1 from ignored_items where ignored_items.item_text = cast(logged.item_id as string))
