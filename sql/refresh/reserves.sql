-- One row per user and place in a longer list that minds no rule on items. The stored lists are cut from these, so when the
-- stock changes, few users are scored again.
-- stored as: reserves
-- indexed by: user_id
select user_id, cast(rank as int) as rank, item_key, item_id, score, prediction, basis
from list_places
