-- One row: how many new events have the user, item and time of a stored one that lacks a column which they have, or
-- the reverse. They are likely the same events, exported with other columns.
select count(*) as events
from new_events
where exists (
    select 1
    from events
    where events.user_id = new_events.user_id
        and events.item_id = new_events.item_id
        and events.occurred_at = new_events.occurred_at
        and (
            (events.kind is null) <> (new_events.kind is null)
            or (events.quantity is null) <> (new_events.quantity is null)
            or (events.basket_id is null) <> (new_events.basket_id is null)
        )
)
