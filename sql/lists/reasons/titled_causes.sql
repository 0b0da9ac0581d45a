-- `strongest_causes`, with the cited item's id, and its title or else its id as text.
select
    causes.target,
    causes.item_key,
    causes.via_item_key,
    causes.signal,
    via.item_id as via_item_id,
    coalesce(titles.title, cast(via.item_id as string)) as title
from strongest_causes as causes
join catalogue as via on via.item_key = causes.via_item_key
left join titles on titles.joined_id = joinable(via.item_id)
