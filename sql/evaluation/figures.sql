-- One row: each figure's mean over the splits, and the standard errors of the main ones. With one split of events, that
-- of nDCG is over its users.
-- input: own_metrics
with by_split as (
    select
        sum(pairs) as pairs,
        sum(absolute_error) / sum(pairs) as mae,
        sqrt(sum(squared_error) / sum(pairs)) as rmse,
        sum(from_neighbours) / sum(pairs) as neighbour_share,
        sum(inside) / sum(pairs) as interval_coverage,
        avg(ndcg) as ndcg,
        avg(recall) as recall,
        avg(hit_share) as hit_share,
        avg(new_ndcg) as new_ndcg,
        avg(repeat_ndcg) as repeat_ndcg,
        count(ndcg) as users,
        case when sum(pairs) is null then stddev_samp(ndcg) / nullif(sqrt(count(ndcg)), 0) end as users_se
    from own_metrics
    group by split
)

select
    count(*) as splits,
    cast(sum(pairs) as bigint) as test_ratings,
    cast(sum(users) as bigint) as test_users,
    avg(mae) as mae,
    stddev_samp(mae) / sqrt(count(*)) as mae_se,
    avg(rmse) as rmse,
    stddev_samp(rmse) / sqrt(count(*)) as rmse_se,
    avg(neighbour_share) as neighbour_share,
    avg(interval_coverage) as interval_coverage,
    avg(ndcg) as ndcg,
    coalesce(stddev_samp(ndcg) / nullif(sqrt(count(ndcg)), 0), min(users_se)) as ndcg_se,
    avg(recall) as recall,
    avg(hit_share) as precision,
    avg(new_ndcg) as new_ndcg,
    avg(repeat_ndcg) as repeat_ndcg
from by_split
