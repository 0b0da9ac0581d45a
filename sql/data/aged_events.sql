-- One row per taken event, with its age. A step is a user's basket, or else their events at one time, and its
-- age is the number of their later steps. All that has no time is one step, the oldest.
with dated as (
    select
        *,
        case
            when basket_id is null then occurred_at
            else min(occurred_at) over (partition by user_id, basket_id)
        end as step_time
    from taken_events
),

stepped as (
    select *, case when step_time is null then '' else coalesce(basket_id, '') end as step_basket
    from dated
)

select
    *,
    dense_rank() over (partition by user_id order by step_time desc nulls last, bytewise(step_basket) desc) - 1 as age
from stepped
