-- One row per cell row. The blanks around its values are off by now.
-- input: cells
select line, "user" as user_id, item as item_id, coalesce(rating, '') as rating_text, nullif("time", '') as time_text
from cells
