-- One row per test user of one split: their errors, and how their list and popularity's did.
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
),

lists as (
    select
        own.user_id, own.ndcg, own.recall, own.hit_share,
        popular.ndcg as popular_ndcg, popular.recall as popular_recall, popular.hit_share as popular_hit_share
    from list_metrics(listed => list_places) as own
    join list_metrics(listed => popular_places) as popular on popular.user_id = own.user_id
    where $n > 0
    union all
    select
        user_id, rating as ndcg, rating as recall, rating as hit_share,
        rating as popular_ndcg, rating as popular_recall, rating as popular_hit_share
    from test_part
    where $n = 0 and 1 = 0
)

select
    cast($split_number as int) as split,
    summed.user_id,
    cast(summed.pairs as double) as pairs,
    summed.absolute_error,
    summed.squared_error,
    cast(summed.from_neighbours as double) as from_neighbours,
    cast(summed.inside as double) as inside,
    lists.ndcg,
    lists.recall,
    lists.hit_share,
    lists.popular_ndcg,
    lists.popular_recall,
    lists.popular_hit_share
from summed
left join lists on lists.user_id = summed.user_id
