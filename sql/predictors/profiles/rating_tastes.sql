-- One row per rating: how unusual it is for this user, and the taste that shows.
-- supplies: tastes otherwise
with standardised as (
    select seen.user_id, seen.item_id, (seen.rating - users.mean) / users.deviation as z
    from normalised_ratings as seen
    join user_profiles as users on users.user_id = seen.user_id
)

select user_id, item_id, z, taste_of(z) as taste
from standardised
