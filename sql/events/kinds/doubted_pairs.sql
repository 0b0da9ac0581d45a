-- One row per user and item with anything against it. The user has refused the item if they returned all that they
-- took, or if an event of negative weight is their last word. No reason cites what was returned at all, or rated low.
-- A view neither makes up for a return, nor takes back a dislike unless views are what is foreseen.
with ordered as (
    select
        *,
        -- Of events at one time, a removal comes after all but a purchase, and a dislike or a return last.
        coalesce(epoch_of(occurred_at), -1e10) + 1e-5 * case
            when weight < 0 and meaning = 'removal' then 1
            when weight < 0 then 3
            when meaning = 'purchase' then 2
            else 0
        end as turn,
        weight > 0 and coalesce(quantity, 1) > 0 and coalesce(rating >= $liked_rating, true) as is_for
    from weighed_events
    where user_id is not null
),

summed as (
    select
        user_id,
        item_id,
        count_if(quantity < 0) as returns,
        sum(case
            when quantity < 0 then quantity
            when is_for and rating is null and meaning <> 'view' and (is_goal = 1 or meaning in ('purchase', 'unnamed'))
                then coalesce(quantity, 1)
            else 0
        end) as kept,
        max(case when weight < 0 then turn end) as last_against,
        max(case when is_for and (is_goal = 1 or meaning <> 'view') then turn end) as last_for,
        count_if(quantity <= 0 or rating < $liked_rating) as slights
    from ordered
    group by user_id, item_id
)

select
    user_id,
    item_id,
    (returns > 0 and kept < 1e-9) or coalesce(last_against > coalesce(last_for, -1e11), false) as is_refused,
    case when slights = 0 then 1 else 0 end as is_citable
from summed
where slights > 0 or last_against is not null
