-- One row per interaction, with its user's verdict on its item. They have refused it if they returned all that they took,
-- or if no goal event and no liking follows their last event of negative weight. A view makes up for no return.
-- `stands` is false for the events of a refused item, but for purchases that were neither disliked nor all returned.
-- No reason cites what was refused, has a line of negative quantity, or was rated low.
-- supplies: verdicts otherwise
with ordered as (
    select
        *,
        -- Of events at one time, a removal comes after all but a purchase, and a dislike or a return last.
        coalesce(epoch_of(occurred_at), -1e10) + 1e-5 * case
            when weight < 0 and meaning = 'removal' then 1
            when weight < 0 then 3
            when meaning = 'purchase' then 2
            else 0
        end as moment,
        weight > 0 and coalesce(quantity, 1) > 0 and coalesce(rating >= $liked_rating, true) as is_for
    from weighed_interactions(unweighed => interactions)
),

netted as (
    select
        user_id, item_id, occurred_at, kind, quantity, basket_id, rating, meaning, weight, is_goal,
        min(coalesce(quantity, 1)) over pair < 0 as has_return,
        sum(case
            when quantity < 0 then quantity
            when is_for and (meaning in ('purchase', 'unnamed') or (meaning = 'other' and is_goal = 1)) then coalesce(quantity, 1)
            else 0
        end) over pair as kept,
        -- A refund that names no quantity, like a dislike, is of everything.
        sum(case
            when weight >= 0 or quantity < 0 or meaning = 'removal' then 0
            else coalesce(case when meaning = 'return' then quantity end, 1e18)
        end) over pair as given_back,
        max(case when weight < 0 then moment else -1e11 end) over pair as last_against,
        max(case when is_for and (is_goal = 1 or meaning in ('purchase', 'liking')) then moment else -1e11 end) over pair as last_for,
        min(case when quantity <= 0 or rating < $liked_rating then 0 else 1 end) over pair as is_unslighted
    from ordered
    window pair as (partition by user_id, item_id)
),

judged as (
    select
        *,
        case when user_id is not null and ((has_return and kept < 1e-9) or last_against > last_for) then 1 else 0 end as is_refused
    from netted
)

select
    user_id, item_id, occurred_at, kind, quantity, basket_id, rating, meaning, weight, is_goal, is_refused,
    case when is_refused = 0 or (meaning = 'purchase' and kept - given_back > 1e-9) then 1 else 0 end as stands,
    is_unslighted * (1 - is_refused) as is_citable
from judged
