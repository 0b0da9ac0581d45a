-- One row per value in use, with its level. A scale of over 20 values is cut into five equally full levels.
with used as (
    select rating, count(*) as n
    from normalised_ratings
    group by rating
)

select
    rating,
    n,
    cast(case
        when count(*) over () > 20 then floor(5 * cast(sum(n) over (order by rating) - n as double) / sum(n) over ())
        else row_number() over (order by rating)
    end as int) as level
from used
