-- One row: the size and level of the ratings, how many values are in use, and the smallest gap between two.
-- Only the lowest 10,000 values count for the last two, since that many are no scale of stars.
with gaps as (
    select rating - lag(rating) over (order by rating) as gap
    from (select distinct rating from current_ratings order by rating limit 10000) as used
)

select
    count(*) as ratings,
    count(distinct user_id) as users,
    count(distinct item_id) as items,
    avg(rating) as mean,
    stddev_pop(rating) as deviation,
    min(rating) as low,
    max(rating) as high,
    (select count(*) from gaps) as levels,
    (select coalesce(min(gap), 0) from gaps) as gap
from current_ratings
