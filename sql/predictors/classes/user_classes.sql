-- One row per user: the shares that EM, or `refresh`, came to.
-- input: mixtures
-- stored as: user_classes
-- indexed by: user_key
-- users in: user_id
select profiles.user_id, profiles.user_key, profiles.bias as baseline_bias, each_k(share_k)
from mixtures
join user_profiles as profiles on profiles.user_key = mixtures.user_key
order by profiles.user_key
