-- Format 2's stored lists also held what `next` had divided each user's scores by.
select user_id, rank, item_id, score, prediction, basis, via_item_id, reason
from fit.top_lists
order by user_id, rank
