-- One row per pair and rating of the item by another member of the target's cluster. All weigh the same.
-- input: target_pairs?
-- supplies: evidence when $predictor = 'cbcf'
select
    target_profiles.target,
    ratings.item_key,
    'similar_user' as source,
    ratings.user_key as via_user_key,
    ratings.item_key as via_item_key,
    cast(1 as double) as weight,
    ratings.x
from target_profiles
join user_clusters as own on own.user_key = target_profiles.user_key
join user_clusters as fellows on fellows.cluster = own.cluster and fellows.user_key <> own.user_key
join normalised_ratings as ratings on ratings.user_key = fellows.user_key
join target_pairs on target_pairs.target = target_profiles.target and target_pairs.item_key = ratings.item_key
where ratings.user_key <= $users and ratings.item_key is not null
