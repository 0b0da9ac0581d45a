-- No rows: the stored lists of a fit without --store-top.
select user_id, 0 as rank, item_id, rating as score, rating as prediction, 'baseline' as basis
from scores
where false
