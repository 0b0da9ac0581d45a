-- One row per event that shows interest: it has a weight and is no return, and its user has not refused its item.
-- `verb` is what a reason may say that the user did.
select
    events.user_id,
    events.item_id,
    occurred_at,
    kind,
    quantity,
    basket_id,
    rating,
    weight,
    is_goal,
    coalesce(doubted.is_citable, 1) as is_citable,
    case
        when meaning = 'purchase' or (meaning = 'unnamed' and $all_purchases) then 'bought'
        when meaning = 'view' then 'viewed'
        else 'chosen'
    end as verb
from weighed_events as events
left join doubted_pairs as doubted on doubted.user_id = events.user_id and doubted.item_id = events.item_id
where coalesce(quantity, 1) > 0 and weight > 0 and not coalesce(doubted.is_refused, false)
