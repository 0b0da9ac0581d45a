-- One row: the factors' own error on the held-out ratings, after a sweep. The sweeps stop once it hardly falls.
-- input: user_state, item_state
select count(*) as held_out, sqrt(avg(power(held.rating - clip($mean + $unit * sum_k(users.v_k * items.v_k)), 2))) as rmse
from held_out_ratings as held
join user_state as users on users.id = held.user_id
join item_state as items on items.id = held.item_id
