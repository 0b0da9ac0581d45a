-- `named_causes`, with what enough other users did too, in the way that the target did.
select causes.*, common.verb is not null as is_common, common.is_often_after, common.is_often_with
from named_causes as causes
left join common_links as common
    on common.via_item_key = causes.via_item_key and common.item_key = causes.item_key and common.verb = causes.verb
