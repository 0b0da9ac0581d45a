-- One row per event of one file, converted. `copy` numbers equal rows, so that an overlap between files counts once.
-- input: cells
with converted as (
    select
        if($integer_ids, try_cast(parsed.user_id as bigint)::varchar, nullif(parsed.user_id, '')) as user_id,
        if($integer_ids, try_cast(parsed.item_id as bigint)::varchar, parsed.item_id) as item_id,
        if($day_first, day_first, month_first) as occurred_at,
        nullif(trim(cells.kind), '') as kind,
        parsed.rating as quantity,
        nullif(trim(cells.basket), '') as basket_id
    from parsed
    join cells on cells.line = parsed.line
)

select
    *,
    if(occurred_at is null, $file, 0) as file,
    row_number() over (partition by user_id, item_id, occurred_at, kind, quantity, basket_id) as copy
from converted
