-- One row per rating of one file, converted. Integer ids are spelled alike, so that 007 meets 7.
select
    $file as file,
    line,
    if($integer_ids, try_cast(user_id as bigint)::varchar, user_id) as user_id,
    if($integer_ids, try_cast(item_id as bigint)::varchar, item_id) as item_id,
    rating,
    if($day_first, day_first, month_first) as rated_at
from parsed
