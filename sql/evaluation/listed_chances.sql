-- One row per listed item: its score, and whether its user took it.
-- input: wanted_items, listed
select listed.score, case when wanted.item_id is null then 0 else 1 end as is_hit
from listed
left join wanted_items as wanted on wanted.user_id = listed.user_id and wanted.item_id = listed.item_id
