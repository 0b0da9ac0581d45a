-- One row per user, item and part of its ranking score.
-- input: causes
select causes.target as user_id, item.item_id, via.item_id as via_item_id, causes.contribution, causes.signal
from causes(scaled => true)
join catalogue as item on item.item_key = causes.item_key
left join catalogue as via on via.item_key = causes.via_item_key
