-- One row: whether the loaded rows that have no time, basket or id are an export that was seen before. One such row
-- cannot be told from a repeat. Twenty or more can, if they are all stored, or if they hold all that is.
-- input: earlier_events, loaded
with either as (
    select user_id, item_id, kind, quantity, row_mark, occurred_at, basket_id, event_id, 1 as is_loaded from loaded
    union all
    select user_id, item_id, kind, quantity, row_mark, occurred_at, basket_id, event_id, 0 as is_loaded from earlier_events
),

counted as (
    select sum(is_loaded) as arriving, sum(1 - is_loaded) as stored
    from either
    where occurred_at is null and basket_id is null and event_id is null
    group by user_id, item_id, kind, quantity, row_mark
)

select coalesce(sum(least(arriving, stored)) >= greatest(least(sum(arriving), sum(stored)), 20), false) as is_overlap
from counted
