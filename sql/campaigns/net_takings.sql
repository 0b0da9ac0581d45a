-- One row per period, user and item: their goal events and their money, net of the period's returns. The events shrink
-- with the share of the quantity that went back, rounded up. A refund that names no quantity is of everything, and one
-- that names no amount is of what was paid. A return takes back only what came before it, so the quantity that is kept
-- is the largest that was gained from any moment to the period's end.
-- input: periods
with lines as (
    select
        user_text, item_text, seconds, amount,
        case when weight < 0 then -coalesce(abs(quantity), 1e18) else coalesce(quantity, 1) end as units
    from weighed_interactions(unweighed => exposed_lines)
    where (is_goal = 1 and weight > 0) or (meaning = 'return' and weight < 0)
),

running as (
    select
        period, user_text, item_text, units, amount,
        sum(units) over to_the_end as gained,
        sum(case when units > 0 or amount is null then units else 0 end) over to_the_end as gained_but_for_refunds
    from lines
    join periods on seconds >= opens and seconds < closes
    window to_the_end as (partition by period, user_text, item_text order by seconds desc)
),

summed as (
    select
        period, user_text, item_text,
        count_if(units > 0) as events,
        nullif(sum(greatest(units, 0)), 0) as taken,
        greatest(max(gained), 0) as kept,
        greatest(max(gained_but_for_refunds), 0) as paid_for,
        sum(case when units >= 0 then amount end) as paid,
        sum(case when units < 0 then abs(amount) end) as refunded
    from running
    group by period, user_text, item_text
)

select
    period, user_text, item_text,
    coalesce(ceil(events * kept / taken - 1e-9), 0) as events,
    coalesce(paid, 0) * coalesce(paid_for / taken, 1) - coalesce(refunded, 0) as amount
from summed
