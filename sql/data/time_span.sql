-- One row, in epoch seconds: where the log begins and ends, and the span that holds its latest nine tenths.
-- Stray rows set neither end. A time is stray if it lies far outside the rest, as a slip into 2099 does. So are the
-- last few rows, if a silence before them lasts over a day, in which four times as many would have come at the pace
-- of the log's last quarter. If only a few rows have a time, the log has no ends.
with times as (
    select epoch_of(occurred_at) as moment from taken_interactions where occurred_at is not null
),

-- Times are counted by the hour, so that only the three hours which hold a percentile need to be put in order.
hours as (
    select
        hour,
        sum(count(*)) over () as events,
        sum(count(*)) over (order by hour) - count(*) as before_hour,
        count(*) as in_hour
    from (select floor(moment / 3600) as hour from times) as hourly
    group by hour
),

placed as (
    select moment, events, before_hour + count(*) over (partition by hour order by moment) as place
    from times
    join hours on hours.hour = floor(times.moment / 3600)
    where ceil(events / 10.0) - before_hour between 1 and in_hour
        or ceil(events * 3 / 4.0) - before_hour between 1 and in_hour
        or ceil(events * 9 / 10.0) - before_hour between 1 and in_hour
),

bulk as (
    select
        cast(max(events) as bigint) as events,
        min(case when 10 * place >= events then moment end) as early,
        min(case when 4 * place >= 3 * events then moment end) as recent,
        min(case when 10 * place >= 9 * events then moment end) as late
    from placed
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

limits as (
    select
        events,
        early,
        late,
        min(case
            when length > 86400
                and later_events <= least(greatest(few_rows(), events / 1000.0), events / 10.0)
                and length * (events / 4.0 - later_events) / greatest(moment - recent, 86400) >= 4 * (later_events + 1)
                then moment
        end) as before_strays
    from silences
    cross join bulk
    group by events, early, late
)

select
    min(moment) as earliest,
    max(moment) as latest,
    greatest(max(moment) - min(early), 1) as span,
    min(events) - count(*) as strays
from times
cross join limits
where events > least(few_rows(), (select count(*) from taken_interactions) / 10.0)
    and coalesce(moment <= before_strays, true)
    and (late = early or moment between early - 2 * (late - early) and late + 2 * (late - early))
