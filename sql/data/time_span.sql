-- One row, in epoch seconds: where the log begins and ends, and the span that holds its latest nine tenths.
-- Stray rows set neither end. A time is stray if it lies far outside the rest, as a slip into 2099 does. So are the
-- last few rows, if a silence before them lasts over a day, in which four times as many would have come at the pace
-- of the log's last quarter. If only a few rows have a time, the log has no ends.
with times as (
    select epoch_of(occurred_at) as moment from taken_interactions where occurred_at is not null
),

bulk as (
    select
        count(*) as events,
        percentile_disc(0.1) within group (order by moment) as early,
        percentile_disc(0.75) within group (order by moment) as recent,
        percentile_disc(0.9) within group (order by moment) as late
    from times
),

last_moments as (
    select moment, count(*) as events from times group by moment order by moment desc limit 1000
),

silences as (
    select
        moment,
        lag(moment) over (order by moment desc) - moment as length,
        sum(events) over (order by moment desc) - events as later_events
    from last_moments
),

before_strays as (
    select min(moment) as last_moment
    from silences
    cross join bulk
    where length > 86400
        and later_events <= least(greatest(few_rows(), events / 1000.0), events / 10.0)
        and length * (events / 4.0 - later_events) / greatest(moment - recent, 86400) >= 4 * (later_events + 1)
)

select
    min(moment) as earliest,
    max(moment) as latest,
    greatest(max(moment) - min(early), 1) as span,
    min(events) - count(*) as strays
from times
cross join bulk
where events > least(few_rows(), (select count(*) from taken_interactions) / 10.0)
    and coalesce(moment <= (select last_moment from before_strays), true)
    and (late = early or moment between early - 2 * (late - early) and late + 2 * (late - early))
