-- One row per held-out rating whose user or item the trial model does not know: the baseline's error, in units of
-- the scatter of whichever it does know. Four in five fall under $blind_scatter_margin.
select
    abs(held.rating - clip($mean + coalesce(users.bias, 0) + coalesce(items.bias, 0)))
        / coalesce(users.scatter, items.scatter, $unit) as error
from held_out_ratings as held
left join target_profiles as users on users.user_id = held.user_id
left join item_profiles as items on items.item_id = held.item_id
where users.user_id is null or items.item_id is null
