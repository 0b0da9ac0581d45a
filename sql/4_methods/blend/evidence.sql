-- One row per pair and pooled rating, with its weight in each of the four terms.
select
    own_ratings.asker,
    item_weights.item_key,
    'similar_item' as source,
    own_ratings.user_key as via_user_key,
    item_weights.via_item_key,
    item_weights.taste,
    item_weights.audience,
    item_weights.ease,
    0 as peers,
    own_ratings.x
from own_ratings
join item_weights on item_weights.via_item_key = own_ratings.item_key
join wanted on wanted.asker = own_ratings.asker and wanted.item_key = item_weights.item_key
union all
select
    asker_keys.asker,
    scores.item_key,
    'similar_user',
    user_links.other,
    scores.item_key,
    0,
    0,
    0,
    user_links.similarity * user_links.similarity / :user_regulariser,
    scores.x
from asker_keys
join user_links on user_links.subject = asker_keys.user_key
join scores on scores.user_key = user_links.other
join wanted on wanted.asker = asker_keys.asker and wanted.item_key = scores.item_key
