-- One row per rating: how unusual it is for this user, and the taste that shows.
with standardised as (
    select scores.user_id, scores.item_id, (scores.rating - users.mean) / users.deviation as z
    from scores
    join user_profiles as users on users.user_id = scores.user_id
)

select
    user_id,
    item_id,
    z,
    case when z > :neutral + 1e-9 then 1 when z < -:neutral - 1e-9 then -1 else 0 end as taste
from standardised
