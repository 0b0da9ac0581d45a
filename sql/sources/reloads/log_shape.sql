-- One row: which columns some events have at all.
-- input: logged
select
    count(user_id) > 0 as has_users,
    count(occurred_at) > 0 as has_times,
    count_if(occurred_at <> cast(cast(occurred_at as date) as timestamp)) > 0 as has_clocks,
    count(basket_id) > 0 as has_baskets,
    count(quantity) > 0 as has_quantities
from logged
