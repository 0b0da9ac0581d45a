-- One row, in epoch seconds: the present, the first and last times in the data up to it, and the longest pause between
-- the last 30 days that have any. A shop east of Greenwich may be a day ahead.
with days as (
    select min(occurred_at) as first_time, max(occurred_at) as last_time
    from (select occurred_at from events union all select rated_at from ratings) as logged
    where occurred_at <= utc_now() + interval '1' day
    group by cast(occurred_at as date)
),

pauses as (
    select
        *,
        epoch_of(first_time) - lag(epoch_of(last_time)) over (order by first_time) as pause,
        row_number() over (order by first_time desc) as days_back
    from days
)

select
    epoch_of(utc_now()) as present,
    epoch_of(min(first_time)) as earliest,
    epoch_of(max(last_time)) as latest,
    coalesce(max(case when days_back < 30 then pause end), 0) as longest_pause
from pauses
