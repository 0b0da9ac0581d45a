-- `titled_causes`, with the most that the target did with the cited item: bought, chosen or viewed.
select causes.*, own.verb
from titled_causes as causes
join target_history as own on own.target = causes.target and own.item_key = causes.via_item_key
