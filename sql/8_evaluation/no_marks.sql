-- No rows: the table that each split's `user_marks` are added to.
select
    0 as split,
    cast('' as string) as user_id,
    number as pairs,
    number as absolute_error,
    number as squared_error,
    number as from_neighbours,
    number as inside,
    number as ndcg,
    number as recall,
    number as hit_share,
    number as popular_ndcg,
    number as popular_recall,
    number as popular_hit_share
from (select cast(0 as double) as number) as typed
where false
