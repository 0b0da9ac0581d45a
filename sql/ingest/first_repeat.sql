-- The first row that rates a pair for the second time.
select file, line, user_id, item_id
from accepted
qualify row_number() over (partition by user_id, item_id order by file, line) = 2
order by file, line
limit 1
