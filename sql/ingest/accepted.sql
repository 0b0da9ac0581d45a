-- One row per rating of one file, converted. Integer ids are spelled alike, so that 007 meets 7.
-- input: cells
select
    $file as file,
    line,
    if($integer_ids, try_cast("user" as bigint)::varchar, "user") as user_id,
    if($integer_ids, try_cast(item as bigint)::varchar, item) as item_id,
    number_values.number as rating,
    if($day_first, day_first, month_first) as rated_at
from cells
join number_values on number_values.text = coalesce(cells.rating, '')
left join time_values on time_values.time_text = cells."time"
