-- One row per rating: whether the test file names its pair.
select evaluated.user_id, evaluated.item_id, evaluated.rating, evaluated.rated_at,
    test_file.user_id is not null as is_hidden
from evaluated
left join test_file on cast(test_file.user_id as string) = cast(evaluated.user_id as string)
    and cast(test_file.item_id as string) = cast(evaluated.item_id as string)
