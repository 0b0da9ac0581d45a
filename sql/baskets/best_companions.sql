-- One row per item and each of its 100 best companions.
-- supplies: counted_companions when $reads_events
-- stored as: best_companions
-- indexed by: item_id
with placed as (
    select *, row_number() over (partition by item_id order by strength desc, other_key) as place
    from companions
)

select item_id, other_id, other_key, baskets, confidence, lift, strength
from placed
where place <= 100
order by item_id
