-- One row per asker and rating that might be pooled: their own, which are live, and their neighbours'.
select asker, true as is_own, user_key as via_user_key, item_key as via_item_key, 0 as cost, x
from own_ratings
where :pools_similar_items
union all
select asker_keys.asker, false, user_kernel.other, scores.item_key, user_kernel.cost, scores.x
from asker_keys
join user_kernel on user_kernel.subject = asker_keys.user_key
join scores on scores.user_key = user_kernel.other
where :pools_similar_users
