-- `knn_similarities` for a block of targets, from whichever side of `user_pairs` holds them.
select target_profiles.target as owner, user_pairs.other, user_pairs.similarity
from target_profiles
join user_pairs on user_pairs.owner = target_profiles.user_key
union all
select target_profiles.target, user_pairs.owner, user_pairs.similarity
from target_profiles
join user_pairs on user_pairs.other = target_profiles.user_key
