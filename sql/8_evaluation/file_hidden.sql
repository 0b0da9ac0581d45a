-- `hidden`, from a test file.
select row_position() as position, cast(user_id as string) as user_id, cast(item_id as string) as item_id, rating
from test_file
