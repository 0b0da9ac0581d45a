-- One row per interaction that shows interest: it has a weight and is no return, and its user did not take it back.
-- An occasion is a user's basket, or else what they did at one time. Its `age` is the number of their later occasions,
-- and all that has no time is one occasion, the oldest. A row with no user has no meaningful age.
-- `verb` is what a reason may say that the user did.
-- supplies: histories otherwise
with taken as (
    select
        user_id, item_id, occurred_at, kind, quantity, basket_id, rating, weight, is_goal, is_citable,
        case
            when meaning = 'purchase' or (meaning = 'unnamed' and $all_purchases) then 'bought'
            when meaning = 'view' then 'viewed'
            else 'chosen'
        end as verb,
        case
            when basket_id is null then occurred_at
            else min(occurred_at) over (partition by user_id, basket_id, when_missing(basket_id, item_id))
        end as occasion_time
    from judged_interactions
    where least(coalesce(quantity, 1), weight, stands) > 0  -- As one condition, PostgreSQL expects more rows of it.
),

in_baskets as (
    select *, case when occasion_time is null then '' else coalesce(basket_id, '') end as occasion_basket
    from taken
)

select
    *,
    dense_rank() over (
        partition by user_id, when_missing(user_id, item_id) order by occasion_time desc nulls last, bytewise(occasion_basket) desc
    ) - 1 as age
from in_baskets
