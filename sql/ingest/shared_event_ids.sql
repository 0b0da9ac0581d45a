-- One row if so many event ids stand beside several items that they cannot be lines' ids, of which only the last would stay.
-- input: cells
select count_if(items > 1) as ids, min(event_id) filter (where items > 1) as example
from (select event_id, count(distinct item) as items from cells where event_id <> '' group by event_id) as lines
having count_if(items > 1) > greatest(count(*) / 10, 1) or max(items) > 3
