-- One row if the added events are earlier ones again, now with users or times that no earlier event has. They are
-- compared on the columns that the earlier ones do have, and only within those ones' days and baskets.
-- input: earlier_events
with either as (
    select user_id, item_id, occurred_at, quantity, basket_id, 0 as is_added from earlier_events
    union all
    select user_id, item_id, occurred_at, quantity, basket_id, 1 as is_added from event_changes where outcome = 'added'
),

comparable as (
    select
        item_id,
        case when $has_users then user_id end as user_id,
        case when $has_clocks then occurred_at end as moment,
        case when $has_times then cast(occurred_at as date) end as day,
        case when $has_baskets then basket_id end as basket_id,
        case when $has_quantities then quantity end as quantity,
        is_added
    from either
),

counted as (
    select day, basket_id, sum(is_added) as added, sum(1 - is_added) as earlier
    from comparable
    group by item_id, user_id, moment, day, basket_id, quantity
),

shared as (
    select sum(added) as added, sum(earlier) as earlier, sum(least(added, earlier)) as twins
    from counted
    group by day, basket_id
    having least(sum(added), sum(earlier)) > 0
)

select sum(twins) as events
from shared
having sum(twins) >= greatest(0.95 * sum(case when $has_times or $has_baskets then greatest(added, earlier) else least(added, earlier) end), 20)
    or (sum(twins) > 1 and 2 * sum(twins) = (select count(*) from either))
