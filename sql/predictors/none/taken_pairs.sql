-- One row per user and item that they took, as the model last saw it. With no predictor there is no baseline, and a
-- pair reads as a rating of 1 that says nothing. item_key is NULL for an item that nobody had taken by the fit.
-- supplies: fitted_ratings when $predictor = 'none'
-- stored as: scores
-- indexed by: user_key, item_key, user_id
-- users in: user_id
select
    takings.user_id,
    takings.item_id,
    user_keys.user_key,
    catalogue.item_key,
    cast(1 as double) as rating,
    cast(0 as double) as x,
    cast(0 as smallint) as taste
from takings
join user_keys on user_keys.user_id = takings.user_id
left join catalogue on catalogue.item_id = takings.item_id and catalogue.n > 0
order by user_keys.user_key, catalogue.item_key
