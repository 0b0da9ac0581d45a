-- No rows: `list_marks` where lists are not asked for.
select user_id, rating as ndcg, rating as recall, rating as hit_share
from hidden
where false
