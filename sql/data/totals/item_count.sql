-- One row: how many items the data and `items` name between them.
select count(*) as items
from (select cast(item_id as string) as item_text from interactions union select cast(item_id as string) from items) as named
where item_text is not null
