-- One row per item that a user has chosen. The rankers that use this know nothing of time, or of other items.
-- input: choices
-- supplies: counted_items otherwise
select item_id, count(*) as n, cast(0 as double) as lately, cast(0 as double) as just_now
from choices
group by item_id
