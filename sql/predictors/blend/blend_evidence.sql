-- One row per pair and pooled rating, with its weight in each of four terms, and one row for the factors' term.
-- input: target_pairs?
select
    target_ratings.target,
    item_weights.item_key,
    'similar_item' as source,
    target_ratings.user_key as via_user_key,
    item_weights.via_item_key,
    item_weights.rated_alike,
    item_weights.same_raters,
    item_weights.ease,
    0 as peers,
    0 as factors,
    target_ratings.x
from target_ratings
join item_weights on item_weights.via_item_key = target_ratings.item_key
join target_pairs on target_pairs.target = target_ratings.target and target_pairs.item_key = item_weights.item_key
union all
select
    target_profiles.target,
    normalised_ratings.item_key,
    'similar_user',
    user_links.other,
    normalised_ratings.item_key,
    0,
    0,
    0,
    peer_weight(user_links.similarity),
    0,
    normalised_ratings.x
from target_profiles
join user_links on user_links.subject = target_profiles.user_key
join normalised_ratings on normalised_ratings.user_key = user_links.other
join target_pairs on target_pairs.target = target_profiles.target and target_pairs.item_key = normalised_ratings.item_key
union all
select target, item_key, 'factors', null, null, 0, 0, 0, 0, shift, 0
from factor_terms
where $factors > 0
