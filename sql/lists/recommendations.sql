-- One row per user and item that they may be offered, best first.
-- input: ranks
select lists.target as user_id, rank, item_id, titles.title, score, prediction, basis, via_item_id, reason
from explained_places(places => ranks) as lists
left join titles on titles.item_text = cast(lists.item_id as string)
