-- One row per item and each of its 100 best companions.
-- supplies: counted_companions when $reads_events
-- stored as: best_companions
-- indexed by: item_id
with counted as materialized (
    select * from companions
),

weakest as (
    select first_key, nth_largest(strength, 100) as kept from counted group by first_key
),

placed as (
    select counted.*, row_number() over (partition by counted.first_key order by strength desc, other_key) as place
    from counted
    join weakest on weakest.first_key = counted.first_key
    where strength >= kept
)

select item_id, other_id, other_key, baskets, confidence, lift, strength
from placed
where place <= 100
order by item_id
