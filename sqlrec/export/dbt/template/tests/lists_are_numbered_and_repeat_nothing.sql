select user_id
from {{ ref('sqlrec', 'top_recommendations') }}
group by user_id
having count(distinct item_id) < count(*) or count(distinct rank) < count(*) or max(rank) <> count(*)
