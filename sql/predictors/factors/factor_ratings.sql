-- One row per rating that the sweeps fit, in deviations from the mean.
select ratings.user_key, ratings.item_key, (ratings.rating - $mean) / $unit as x
from normalised_ratings as ratings
join user_keys on user_keys.user_key = ratings.user_key
where ratings.item_key is not null and not ($holding_out and is_held_out(ratings.user_id, ratings.item_id))
