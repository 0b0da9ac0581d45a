-- One row per rating: whether it is in the held-out tenth, which every engine draws alike.
select
    user_id,
    item_id,
    rating,
    rated_at,
    md5(concat('held out:', user_id, ':', item_id)) < :tenth as is_held_out
from all_training
