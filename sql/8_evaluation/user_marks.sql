-- One row per test user of one split: their errors, and the marks of their list and of popularity's.
with summed as (
    select
        user_id,
        count(*) as pairs,
        sum(abs(error)) as absolute_error,
        sum(error * error) as squared_error,
        sum(from_neighbours) as from_neighbours,
        sum(inside) as inside
    from errors
    group by user_id
)

select
    cast(:split as int) as split,
    summed.user_id,
    cast(summed.pairs as double) as pairs,
    summed.absolute_error,
    summed.squared_error,
    cast(summed.from_neighbours as double) as from_neighbours,
    cast(summed.inside as double) as inside,
    own.ndcg,
    own.recall,
    own.hit_share,
    popular.ndcg as popular_ndcg,
    popular.recall as popular_recall,
    popular.hit_share as popular_hit_share
from summed
left join own_marks as own on own.user_id = summed.user_id
left join popular_marks as popular on popular.user_id = summed.user_id
