-- One row per held-out rating of a user and an item that the trial model knows.
select
    askers.asker,
    item_profiles.item_key,
    held_out.rating,
    held_out.rating - askers.anchor - item_profiles.anchor as x
from held_out
join askers on askers.user_id = held_out.user_id
join item_profiles on item_profiles.item_id = held_out.item_id
