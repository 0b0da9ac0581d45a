-- `cells`, where an order's own fields stand only on its first line, with those fields on its later lines too.
-- A later line is known by its blanks: it lacks the time, the user or the payment's status of the line above.
-- input: cells
with numbered as (
    select *, rowid as turn, $has_times and coalesce(basket, "user", "time") is null as is_bare from cells
),

-- Even the order's number may stand only once, as in a sheet with merged cells.
in_orders as (
    select * replace (
        if(is_bare, last_value(if(is_bare, null, [basket]) ignore nulls) over (order by turn)[1], basket) as basket
    )
    from numbered
),

timed as (
    select
        *,
        coalesce(last_value("time" ignore nulls) over (partition by basket order by turn), min("time") over (partition by basket))
            as order_time
    from in_orders
),

beside_the_first as (
    select
        *,
        last_value("user" ignore nulls) over above as order_user,
        last_value(kind ignore nulls) over above as order_kind,
        last_value(status ignore nulls) over above as order_status,
        last_value(payment_status ignore nulls) over above as order_payment,
        last_value(cancelled_at ignore nulls) over above as order_cancelled_at
    from timed
    window above as (
        partition by basket, order_time
        order by "time" is null, payment_status is null, turn
        rows between unbounded preceding and 1 preceding
    )
),

judged as (
    select
        *,
        basket is not null and coalesce("user" = order_user, "user" is null) and (
            ("time" is null and order_time is not null)
            -- Tills may share a day and a receipt's number, so a blank user needs the time of day to agree.
            or ("user" is null and order_user is not null and coalesce(contains("time", ':'), true))
            or (payment_status is null and order_payment is not null)
            or ($status_is_the_orders and status is null and order_status is not null)
        ) as is_later
    from beside_the_first
)

select * exclude (
    turn, is_bare, is_later, order_time, order_user, order_kind, order_status, order_payment, order_cancelled_at
) replace (
    coalesce("user", if(is_later, order_user, null)) as "user",
    coalesce("time", if(is_later, order_time, null)) as "time",
    coalesce(kind, if(is_later, order_kind, null)) as kind,
    coalesce(status, if(is_later, order_status, null)) as status,
    coalesce(payment_status, if(is_later, order_payment, null)) as payment_status,
    coalesce(cancelled_at, if(is_later, order_cancelled_at, null)) as cancelled_at
)
from judged
order by turn
