-- One row per pair asked about whose user and item are both known.
-- input: requests
select distinct target_profiles.target, item_profiles.item_key
from requests
join target_profiles on cast(target_profiles.user_id as string) = cast(requests.user_id as string)
join item_profiles on cast(item_profiles.item_id as string) = cast(requests.item_id as string)
