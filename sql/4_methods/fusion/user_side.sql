-- One row per asker and rating that might be pooled: their own, which are live, and their neighbours'.
select asker, true as is_own, user_key as via_user_key, item_key as via_item_key, 1 as similarity, x
from own_ratings
union all
select asker_keys.asker, false, user_links.other, scores.item_key, user_links.similarity, scores.x
from asker_keys
join user_links on user_links.subject = asker_keys.user_key
join scores on scores.user_key = user_links.other
