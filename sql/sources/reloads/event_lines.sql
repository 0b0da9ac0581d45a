-- One row per unequal event, with the line that it is a version of. An id on both sides names a line. Otherwise:
--   * a line is its user, item, time, kind, basket and mark, and a return is never the same line as a sale;
--   * outside a basket the quantity belongs to it too, since only an order can be corrected;
--   * what only one side's export has, be it a basket, a quantity or the columns behind a mark, tells nothing apart;
--   * a customer's order line may come back under another time if it is cancelled, or if the time is that of an update.
with shared_ids as (
    select event_id from unequal_events group by event_id having min(is_loaded) < max(is_loaded)
),

timed as (
    select
        unequal.*,
        shared_ids.event_id as shared_id,
        coalesce('id:' || unequal.event_id, row_mark) as mark,
        case
            when user_id is null or basket_id is null then occurred_at
            when max(case when $times_move or is_called_off or occurred_at is null then 1 else 0 end) over order_line = 0
                then occurred_at
        end as line_time
    from unequal_events as unequal
    left join shared_ids on shared_ids.event_id = unequal.event_id
    window order_line as (partition by user_id, item_id, basket_id)
),

compared as (
    select
        *,
        max(case when basket_id is not null then is_loaded end) over moment
            > min(case when basket_id is not null then is_loaded end) over moment as both_have_baskets,
        max(case when quantity is not null then is_loaded end) over moment
            > min(case when quantity is not null then is_loaded end) over moment as both_have_quantities,
        min(coalesce(split_part(mark, ':', 1), '')) over moment
            = max(coalesce(split_part(mark, ':', 1), '')) over moment as have_like_marks
    from timed
    window moment as (partition by user_id, item_id, line_time, kind, shared_id)
)

select
    user_id, item_id, occurred_at, kind, quantity, basket_id, amount, event_id, row_mark, is_called_off, is_loaded,
    coalesce(shared_id, concat_ws(
        chr(31),
        coalesce(cast(user_id as string), ''),
        cast(item_id as string),
        coalesce(cast(epoch_of(line_time) as string), ''),
        coalesce(kind, ''),
        case when quantity < 0 then 'return' else '' end,
        case
            when both_have_baskets and basket_id is not null then 'basket ' || basket_id
            when both_have_quantities then 'quantity ' || cast(quantity as string)
        end,
        case when have_like_marks then mark end
    )) as line
from compared
