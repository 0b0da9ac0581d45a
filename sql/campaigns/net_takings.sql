-- One row per period, user and item: their goal events and their money, net of the period's returns. The events shrink
-- with the share of the quantity that went back, rounded up. A refund that names no quantity is of everything, and one
-- that names no amount is of what was paid. The return of an earlier purchase costs money, but takes no event away.
-- input: periods
with lines as (
    select
        user_text, item_text, seconds, amount,
        abs(quantity) as units,
        weight < 0 or coalesce(quantity, 1) < 0 as is_return
    from weighed_interactions(unweighed => exposed_lines)
    where (is_goal = 1 and weight > 0) or (meaning = 'return' and weight < 0)
),

summed as (
    select
        period, user_text, item_text,
        count_if(not is_return and coalesce(units, 1) > 0) as events,
        sum(case when not is_return then coalesce(units, 1) else 0 end) as taken,
        sum(case when is_return then coalesce(units, 1e18) else 0 end) as returned,
        sum(case when is_return and amount is null then coalesce(units, 1e18) else 0 end) as unpriced,
        sum(case when not is_return then amount else 0 end) as paid,
        sum(case when is_return then abs(amount) else 0 end) as refunded
    from lines
    join periods on seconds >= opens and seconds < closes
    group by period, user_text, item_text
)

select
    period, user_text, item_text,
    case when taken > returned then ceil(events * (1 - returned / taken) - 1e-9) else 0 end as events,
    coalesce(paid, 0) * case when taken > 0 then greatest(1 - unpriced / taken, 0) else 1 end - coalesce(refunded, 0) as amount
from summed
