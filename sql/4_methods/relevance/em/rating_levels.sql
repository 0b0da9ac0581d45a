-- One row per rating value: its level. A fine scale is cut into five equally full ones.
with used as (
    select rating, count(*) as n
    from scores
    group by rating
)

select
    rating,
    cast(
        case
            when :levels > 20 then floor(5 * cast(sum(n) over (order by rating) - n as double) / :ratings)
            else row_number() over (order by rating)
        end as int
    ) as level
from used
