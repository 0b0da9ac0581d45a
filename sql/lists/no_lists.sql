-- No rows: `top_lists` for a fit that stores none.
-- stored as: top_lists
-- indexed by: user_id
select
    user_id, 0 as rank, item_id, lately as score, lately as prediction, 'baseline' as basis, item_id as via_item_id,
    'none' as reason
from user_keys
cross join catalogue
where false
