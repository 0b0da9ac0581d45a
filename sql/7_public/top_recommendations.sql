-- One row per user and stored place in their list.
select
    top_lists.user_id,
    top_lists.rank,
    top_lists.item_id,
    titles.title,
    top_lists.score,
    top_lists.prediction,
    top_lists.basis
from top_lists
left join titles on titles.item_text = cast(top_lists.item_id as string)
