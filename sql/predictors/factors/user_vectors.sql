-- One row per user: the vector that the sweeps, or `refresh`, came to.
-- input: user_state
-- stored as: user_vectors
-- indexed by: user_key, user_id
-- users in: user_id
select profiles.user_id, profiles.user_key, profiles.bias as baseline_bias, each_k(v_k, s_k)
from user_state
join user_profiles as profiles on profiles.user_id = user_state.id
order by profiles.user_key
