-- One row: how many rating values are in use, and the smallest gap between two.
with gaps as (
    select rating - lag(rating) over (order by rating) as gap
    from (select distinct rating from training) as used
)

select count(*) as levels, coalesce(min(gap), 0) as step
from gaps
