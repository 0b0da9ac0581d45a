-- One row per target's current rating of a fitted item.
select
    users.target,
    users.user_key,
    item_profiles.item_key,
    current_ratings.rating,
    normalised(current_ratings.rating, users.anchor + item_profiles.anchor, users.spread * item_profiles.spread) as x
from current_ratings
join target_profiles as users on users.user_id = current_ratings.user_id
join item_profiles on item_profiles.item_id = current_ratings.item_id
