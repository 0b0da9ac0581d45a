-- One row per rating, as the model last saw it: normalised, and as a taste (1 like, 0 neutral,
-- -1 dislike). item_key is NULL for an item that is newer than the fit.
-- supplies: fitted_ratings otherwise
-- supplies: items_coordinates otherwise
-- stored as: scores
-- indexed by: user_key+item_key, item_key, user_id
-- users in: user_id
with standardised as (
    select
        current_ratings.user_id,
        current_ratings.item_id,
        users.user_key,
        items.item_key,
        current_ratings.rating,
        normalised(
            current_ratings.rating, users.anchor + coalesce(items.anchor, 0), users.spread * coalesce(items.spread, 1)
        ) as x,
        case $orientation
            when 'user' then (current_ratings.rating - users.mean) / users.deviation
            else (current_ratings.rating - items.mean) / items.deviation
        end as z
    from current_ratings
    join user_profiles as users on users.user_id = current_ratings.user_id
    left join item_profiles as items on items.item_id = current_ratings.item_id
)

select
    user_id,
    item_id,
    user_key,
    item_key,
    rating,
    x,
    cast(taste_of(z) as smallint) as taste
from standardised
order by user_key, item_key
