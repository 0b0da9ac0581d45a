-- One row per stored weight, by id: keys mean nothing to a script that runs on later ratings.
select
    cast(via.item_id as string) as via_item_text,
    cast(item.item_id as string) as item_text,
    ease_weights.weight
from ease_weights
join catalogue as via on via.item_key = ease_weights.via_item_key
join catalogue as item on item.item_key = ease_weights.item_key
order by via.item_key, item.item_key
