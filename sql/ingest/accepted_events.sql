-- One row per event of one file, converted. A row gives way to a later one with its id, and to a later one that
-- calls off the same line of its order.
-- `row_mark` is a hash of the names of some unread columns, and one of their values. A row with two of a user, a basket
-- and a time of day is nearly told from others already, so only columns that name a place or an id mark it.
-- input: cells
with converted as (
    select
        cells.line,
        if($integer_ids, try_cast("user" as bigint)::varchar, "user") as user_id,
        if($integer_ids, try_cast(item as bigint)::varchar, item) as item_id,
        if($day_first, day_first, month_first) as occurred_at,
        kind,
        quantities.number as quantity,
        basket as basket_id,
        line_amount(amounts.number, prices.number, quantities.number) as amount,
        event_id,
        case
            when event_id is not null then null
            when ("user" is not null)::int + (basket is not null)::int + coalesce(occurred_at <> occurred_at::date, false)::int >= 2
                then $narrow_mark
            else $wide_mark
        end as row_mark,
        is_called_off(status, payment_status, cancelled_at, kind, quantities.number) as is_called_off
    from cells
    left join time_values on time_values.time_text = cells."time"
    left join (select * from number_values where role = 'quantity') as quantities on quantities.text = cells.quantity
    left join (select * from number_values where role = 'amount') as amounts on amounts.text = cells.amount
    left join (select * from number_values where role = 'price') as prices on prices.text = cells.price
)

select * exclude (line) from converted where not $has_versions
union all
select * exclude (line)
from (
    select *
    from converted
    window
        order_item as (partition by user_id, item_id, kind, basket_id, row_mark),
        order_line as (partition by user_id, item_id, kind, basket_id, row_mark, quantity)
    qualify case
        when event_id is not null then line = max(line) over (partition by event_id)
        when basket_id is null or is_called_off or quantity < 0 then true
        else line > greatest(
            max(line) filter (where is_called_off) over order_line,
            max(line) filter (where is_called_off and coalesce(quantity, 0) = 0) over order_item,
            0
        )
    end
) as latest
where $has_versions
