-- One row per rating to be predicted, with its ids as text.
-- input: test_file
select row_position() as position, cast(user_id as string) as user_id, cast(item_id as string) as item_id, rating
from (
    select user_id, item_id, rating from split where $split <> 'file' and is_hidden
    union all
    select user_id, item_id, rating from test_file where $split = 'file'
) as hidden
