-- One row per pair, for a method that calibrates no interval.
-- supplies: intervals otherwise
select
    target,
    item_key,
    item_id,
    prediction,
    cast(null as double) as low,
    cast(null as double) as high,
    support,
    basis,
    rating
from estimates
