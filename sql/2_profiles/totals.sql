-- One row: the size and level of the ratings being fitted.
select
    count(*) as ratings,
    count(distinct user_id) as users,
    count(distinct item_id) as items,
    avg(rating) as mean,
    stddev_pop(rating) as deviation,
    min(rating) as low,
    max(rating) as high
from training
