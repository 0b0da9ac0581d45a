-- One row per event in a table of the user's own. Of rows with one id the latest counts, and none that was called off.
-- input: linked
with current_lines as (
    select user_id, item_id, occurred_at, kind, quantity, basket_id, event_id, status
    from linked
    where not $has_event_ids
    union all
    select user_id, item_id, occurred_at, kind, quantity, basket_id, event_id, status
    from (
        select *, row_number() over (
            partition by user_id, event_id
            order by occurred_at desc nulls last, is_called_off(status, kind, quantity) desc, quantity, item_id
        ) as age
        from linked
    ) as versions
    where $has_event_ids and (age = 1 or event_id is null)
)

select user_id, item_id, occurred_at, kind, quantity, basket_id, event_id, cast(null as string) as row_mark
from current_lines
where not is_called_off(status, kind, quantity)
