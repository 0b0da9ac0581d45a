-- One row: Wilcoxon's signed-rank statistic on the users' mean differences, as a z-score. Users with no
-- difference are left out, and ties share their mean rank.
with rounded as (
    select round(total / cases * 1e12) as difference
    from differences
),

ranked as (
    select
        sign(difference) as direction,
        rank() over (order by abs(difference))
            + cast(count(*) over (partition by abs(difference)) - 1 as double) / 2 as place
    from rounded
    where difference <> 0
)

select sum(direction * place) / sqrt(sum(place * place)) as z
from ranked
