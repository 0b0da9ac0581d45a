-- One row: whether a method's gap from the best could be chance. One user's ratings are not independent, so
-- users are the units, both of the gap's standard error and of Wilcoxon's signed-rank statistic.
-- input: own_metrics, best_metrics
with differences as (
    select
        sum(case $measure
            when 'mae' then own.absolute_error - best.absolute_error
            when 'rmse' then own.squared_error - best.squared_error
            when 'ndcg' then own.ndcg - best.ndcg
        end) as total,
        sum(case $measure when 'ndcg' then 1 else own.pairs end) as cases
    from own_metrics as own
    join best_metrics as best on best.split = own.split and best.user_id = own.user_id
    where case $measure when 'ndcg' then own.ndcg + best.ndcg else own.pairs + best.pairs end is not null
    group by own.user_id
),

about_the_mean as (
    select total - cases * sum(total) over () / sum(cases) over () as deviation, cases
    from differences
),

-- Users with no difference are left out, and ties share their mean rank.
signed_ranks as (
    select
        sign(difference) as direction,
        rank() over (order by abs(difference))
            + cast(count(*) over (partition by abs(difference)) - 1 as double) / 2 as place
    from (select round(total / cases * 1e12) as difference from differences) as rounded
    where difference <> 0
)

select
    sqrt(sum(deviation * deviation) * count(*) / nullif(count(*) - 1, 0)) / sum(cases) as standard_error,
    (select sum(direction * place) / sqrt(sum(place * place)) from signed_ranks) as z
from about_the_mean
