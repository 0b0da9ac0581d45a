-- One row per rating: whether it is in the fold at hand. A hash of the ids decides, so every engine agrees.
select
    user_id,
    item_id,
    rating,
    rated_at,
    md5(concat(:salt, user_id, ':', item_id)) between :fold_start and :fold_end as is_hidden
from evaluated
