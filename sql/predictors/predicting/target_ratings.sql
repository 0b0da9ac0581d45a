-- One row per target's current rating of a fitted item.
select
    users.target,
    users.user_key,
    item_profiles.item_key,
    feedback.rating,
    normalised(feedback.rating, users.anchor + item_profiles.anchor, users.spread * item_profiles.spread) as x
from feedback
join target_users as users on users.user_id = feedback.user_id
join item_profiles on item_profiles.item_id = feedback.item_id
