-- One row: how much data a fit had, and where it ended. Later data is checked against this.
-- Its recent rows are the latest hundredth, from 25 to 1,000 of them. Where most rows have no time, none is recent.
-- stored as: data_sizes
with counted as (
    select
        count(*) as interactions,
        count(distinct user_id) as users,
        count(distinct item_id) as items,
        max(occurred_at) as latest_event,
        count(occurred_at) as timed
    from interactions
),

last_rows as (
    select occurred_at, row_number() over (order by occurred_at desc) as place
    from (select occurred_at from interactions where occurred_at is not null order by occurred_at desc limit 1000) as latest
)

select
    interactions,
    users,
    items,
    latest_event,
    count(place) as recent_rows,
    least(min(occurred_at), utc_now()) as recent_since
from counted
left join last_rows
    on 2 * timed > interactions and place <= greatest(interactions / 100.0, least(few_rows(), interactions / 10.0))
group by interactions, users, items, latest_event
