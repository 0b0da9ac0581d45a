-- One row per cell row, without the blanks around its values.
select
    line,
    trim("user", e' \t') as user_id,
    trim(item, e' \t') as item_id,
    coalesce(trim(rating, e' \t'), '') as rating_text,
    nullif(trim("time", e' \t'), '') as time_text
from cells
