-- One row per event that shows interest: it has a weight and is no return, and its user did not take it back.
-- `verb` is what a reason may say that the user did.
select
    user_id,
    item_id,
    occurred_at,
    kind,
    quantity,
    basket_id,
    rating,
    weight,
    is_goal,
    is_citable,
    case
        when meaning = 'purchase' or (meaning = 'unnamed' and $all_purchases) then 'bought'
        when meaning = 'view' then 'viewed'
        else 'chosen'
    end as verb
from judged_interactions
where least(coalesce(quantity, 1), weight, stands) > 0  -- As one condition, PostgreSQL expects more rows of it.
