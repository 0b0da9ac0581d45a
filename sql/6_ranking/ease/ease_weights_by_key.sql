-- One row per weight that was written into the script, by key.
select via.item_key as via_item_key, item.item_key, written.weight
from written
join item_profiles as via on cast(via.item_id as string) = written.via_item_text
join item_profiles as item on cast(item.item_id as string) = written.item_text
