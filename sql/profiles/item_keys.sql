-- One row per item: an integer for the heavy joins. Keys follow the ids' order, so they break ties.
select item_id, cast(row_number() over (order by bytewise(item_id)) as int) as item_key
from (select distinct item_id from feedback) as rated
