-- One row per current rating of a fitted item. Reading these is what makes item evidence live.
select
    askers.asker,
    askers.user_key,
    item_profiles.item_key,
    history.rating,
    (history.rating - askers.anchor - item_profiles.anchor) / (askers.spread * item_profiles.spread) as x
from history
join askers on askers.user_id = history.user_id
join item_profiles on item_profiles.item_id = history.item_id
