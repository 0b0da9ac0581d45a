-- One row per pair asked about whose user and item are both known.
select distinct askers.asker, item_profiles.item_key
from requests
join askers on cast(askers.user_id as string) = cast(requests.user_id as string)
join item_profiles on cast(item_profiles.item_id as string) = cast(requests.item_id as string)
