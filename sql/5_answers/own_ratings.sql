-- One row per current rating of a fitted item. Reading these is what makes item evidence live.
select
    askers.asker,
    askers.user_key,
    item_profiles.item_key,
    asker_ratings.rating,
    (asker_ratings.rating - askers.anchor - item_profiles.anchor) / (askers.spread * item_profiles.spread) as x
from asker_ratings
join askers on askers.asker = asker_ratings.asker
join item_profiles on item_profiles.item_id = asker_ratings.item_id
