-- One row per user and item that they may be offered, best first.
select lists.target as user_id, rank, item_id, titles.title, score, prediction, basis, via_item_id, reason
from explained_places(places => ranked) as lists
left join titles on titles.item_text = cast(lists.item_id as string)
