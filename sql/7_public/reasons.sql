-- One row per user, item and item of the user's that moves its ranking score.
select causes.asker as user_id, item.item_id, via.item_id as via_item_id, causes.contribution
from causes
join item_profiles as item on item.item_key = causes.item_key
join item_profiles as via on via.item_key = causes.via_item_key
