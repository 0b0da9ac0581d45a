-- One row: how many added events have the user, item and time of an earlier one, and may be that event again: only
-- one of the two has a kind, or they differ only in columns that are not read.
select count(*) as events
from event_changes as added
where outcome = 'added' and not is_called_off and exists (
    select 1
    from nearby_events as earlier
    where coalesce(cast(earlier.user_id as string), '') = coalesce(cast(added.user_id as string), '')
        and earlier.item_id = added.item_id
        and earlier.occurred_at = added.occurred_at
        and (
            (earlier.kind is null) <> (added.kind is null)
            or earlier.row_mark <> added.row_mark
                and earlier.kind is not distinct from added.kind
                and earlier.quantity is not distinct from added.quantity
                and earlier.basket_id is not distinct from added.basket_id
        )
)
