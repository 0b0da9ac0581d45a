-- One row per target and item that --exclude names.
-- input: targets, exclusions
select distinct targets.target, listable_items.item_key
from exclusions
join targets on cast(targets.user_id as string) = exclusions.user_text
join listable_items on cast(listable_items.item_id as string) = exclusions.item_text
