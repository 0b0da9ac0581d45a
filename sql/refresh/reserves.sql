-- One row per user and place in a longer list that minds no rule on items. It tells whose list an item could enter, when it is
-- back in stock, with nothing scored again.
-- stored as: reserves
-- indexed by: user_id
select user_id, cast(rank as int) as rank, item_id, score
from list_places
