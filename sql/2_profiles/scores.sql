-- One row per rating, as the model last saw it: normalised, and as a taste (1 like, 0 neutral,
-- -1 dislike). item_key is NULL for an item that is newer than the fit.
with standardised as (
    select
        training.user_id,
        training.item_id,
        users.user_key,
        items.item_key,
        training.rating,
        (training.rating - users.anchor - coalesce(items.anchor, 0))
            / (users.spread * coalesce(items.spread, 1)) as x,
        case :orientation
            when 'user' then (training.rating - users.mean) / users.deviation
            else (training.rating - items.mean) / items.deviation
        end as z
    from training
    join user_profiles as users on users.user_id = training.user_id
    left join item_profiles as items on items.item_id = training.item_id
)

select
    user_id,
    item_id,
    user_key,
    item_key,
    rating,
    x,
    -- The 1e-9 keeps a z-score that lies exactly on the boundary neutral on every engine.
    cast(case when z > :neutral + 1e-9 then 1 when z < -:neutral - 1e-9 then -1 else 0 end as smallint) as taste
from standardised
order by user_key, item_key
