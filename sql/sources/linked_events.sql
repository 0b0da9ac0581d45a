-- One row per event in a table of the user's own. Of rows with one id the latest counts, and none that was called off.
-- input: linked
with marked as (
    select
        user_id, item_id, occurred_at, kind, quantity, basket_id, line_amount(amount, price, quantity) as amount, event_id,
        is_called_off(status, payment_status, cancelled_at, kind, quantity) as is_off
    from linked
),

current_lines as (
    select * from marked where not $has_event_ids
    union all
    select user_id, item_id, occurred_at, kind, quantity, basket_id, amount, event_id, is_off
    from (
        select *, row_number() over (
            partition by user_id, event_id order by occurred_at desc nulls last, is_off desc, quantity, item_id
        ) as recency
        from marked
    ) as versions
    where $has_event_ids and (recency = 1 or event_id is null)
)

select user_id, item_id, occurred_at, kind, quantity, basket_id, amount, event_id, cast(null as string) as row_mark
from current_lines
where not is_off
