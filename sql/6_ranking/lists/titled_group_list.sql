-- A group's list, with titles. A group of strangers gets the popular items.
with lists as (
    select user_id, rank, item_id, score, prediction, basis from group_list
    union all
    select user_id, rank, item_id, score, prediction, basis from visitor_lists where :members = 0
)

select lists.user_id, lists.rank, lists.item_id, titles.title, lists.score, lists.prediction, lists.basis
from lists
left join titles on titles.item_text = cast(lists.item_id as string)
order by lists.rank
