-- One row per user and place: from the shortlist where that was enough, else from all items.
select user_id, rank, item_id, score, prediction, basis
from top_ranked
where not exists (select 1 from unsettled where unsettled.user_id = top_ranked.user_id)
union all
select user_id, rank, item_id, score, prediction, basis
from full_lists
