-- One row per item that has a title, by its id as text.
select cast(item_id as string) as item_text, joinable(item_id) as joined_id, min(title) as title
from items
group by cast(item_id as string), joinable(item_id)
