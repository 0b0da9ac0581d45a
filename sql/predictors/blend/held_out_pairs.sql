-- One row per held-out rating of a user and an item that the trial model knows.
select
    target_profiles.target,
    item_profiles.item_key,
    held_out_ratings.rating,
    normalised(held_out_ratings.rating, target_profiles.anchor + item_profiles.anchor, 1) as x
from held_out_ratings
join target_profiles on target_profiles.user_id = held_out_ratings.user_id
join item_profiles on item_profiles.item_id = held_out_ratings.item_id
