-- `knn_similarities` for a block of targets, from whichever side of `user_pairs` holds them.
select target_users.target as owner, user_pairs.other, user_pairs.similarity
from target_users
join user_pairs on user_pairs.owner = target_users.user_key
union all
select target_users.target, user_pairs.owner, user_pairs.similarity
from target_users
join user_pairs on user_pairs.other = target_users.user_key
