-- One row per unequal event that a load acts on, with its outcome. The loaded and the earlier versions of a line
-- are paired off, those of one time and quantity first. The loaded one takes the other's place, and keeps from it
-- what its own export lacks.
with twinned as (
    select
        *,
        row_number() over (partition by line, occurred_at, quantity, is_loaded order by is_called_off, amount)
            <= least(sum(is_loaded) over twins, sum(1 - is_loaded) over twins) as has_twin
    from event_lines
    window twins as (partition by line, occurred_at, quantity)
),

in_turn as (
    select *, row_number() over (partition by line, is_loaded order by has_twin desc, occurred_at, quantity, amount) as turn
    from twinned
),

paired as (
    select
        user_id, item_id, kind, is_called_off, is_loaded,
        case when is_loaded = 0 then occurred_at else coalesce(occurred_at, max(occurred_at) over pair) end as occurred_at,
        case when is_loaded = 0 then quantity else coalesce(quantity, max(quantity) over pair) end as quantity,
        case when is_loaded = 0 then basket_id else coalesce(basket_id, max(basket_id) over pair) end as basket_id,
        case
            when is_loaded = 0 or amount is not null then amount
            -- An earlier amount does not outlive its quantity.
            when coalesce(min(quantity) over pair = max(quantity) over pair, true) then max(amount) over pair
        end as amount,
        case when is_loaded = 0 then event_id else coalesce(event_id, max(event_id) over pair) end as event_id,
        case when is_loaded = 0 then row_mark else coalesce(row_mark, max(row_mark) over pair) end as row_mark,
        count(*) over pair = 2 as is_paired,
        min(quantity) over pair < max(quantity) over pair
            or min(amount) over pair < max(amount) over pair
            or min(occurred_at) over pair < max(occurred_at) over pair
            or min(concat_ws('|', cast(user_id as string), cast(item_id as string), kind)) over pair
                < max(concat_ws('|', cast(user_id as string), cast(item_id as string), kind)) over pair as differs
    from in_turn
    window pair as (partition by line, turn)
)

select
    user_id, item_id, occurred_at, kind, quantity, basket_id, amount, event_id, row_mark, is_called_off,
    case
        when is_loaded = 0 then 'replaced'
        when is_called_off and is_paired then 'cancelled'
        when not is_paired then 'added'
        when differs then 'corrected'
        else 'overlapping'
    end as outcome
from paired
where is_loaded = 1 or is_paired
