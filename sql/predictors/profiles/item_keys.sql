-- One row per item: an integer for the heavy joins. Keys follow the ids' order, so they break ties.
select item_id, item_key_of(place) as item_key
from (select item_id, row_number() over (order by bytewise(item_id)) as place from feedback group by item_id) as rated
