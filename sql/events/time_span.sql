-- One row, in epoch seconds: the latest time, and the span that holds the latest nine tenths of the events.
-- A time far past the rest, such as a slip into 2099, must not make all the others old. It counts as the latest.
with times as (
    select epoch_of(occurred_at) as moment from aged_events where occurred_at is not null
),

bulk as (
    select
        percentile_disc(0.1) within group (order by moment) as early,
        percentile_disc(0.9) within group (order by moment) as late
    from times
)

select max(moment) as latest, greatest(max(moment) - min(early), 1) as span
from times
cross join bulk
where late = early or moment <= late + 2 * (late - early)
