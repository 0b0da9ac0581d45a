-- One row per item of a call's basket that the model knows. The others say nothing, so they take no place in it.
-- input: requests
select row_number() over (order by position) as position, item_id
from requests
where item_id in (select item_id from catalogue)
