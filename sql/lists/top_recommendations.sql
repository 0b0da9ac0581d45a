-- One row per user and stored place in their list.
select user_id, rank, item_id, titles.title, score, prediction, basis, via_item_id, reason
from top_lists
left join titles on titles.item_text = cast(top_lists.item_id as string)
