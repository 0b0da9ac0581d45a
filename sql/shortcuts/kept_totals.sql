-- `softmax_totals`, which take all of a target's links, as the stored lists hold them for those who have not changed.
select targets.target, top_lists.total
from top_lists
join targets on targets.user_id = top_lists.user_id
where $is_as_fitted and rank = 1 and top_lists.user_id not in (select user_id from changed_users)
