-- One row: each figure's mean over the splits. With one split, the standard error is over its users.
-- input: own_metrics
with by_split as (
    select
        count(*) as users,
        avg(ndcg) as ndcg,
        stddev_samp(ndcg) / sqrt(count(*)) as ndcg_se,
        avg(recall) as recall,
        avg(hit_share) as hit_share,
        avg(new_ndcg) as new_ndcg,
        avg(repeat_ndcg) as repeat_ndcg
    from own_metrics
    group by split
)

select
    count(*) as splits,
    cast(sum(users) as bigint) as test_users,
    avg(ndcg) as ndcg,
    coalesce(stddev_samp(ndcg) / nullif(sqrt(count(*)), 0), min(ndcg_se)) as ndcg_se,
    avg(recall) as recall,
    avg(hit_share) as precision,
    avg(new_ndcg) as new_ndcg,
    avg(repeat_ndcg) as repeat_ndcg
from by_split
