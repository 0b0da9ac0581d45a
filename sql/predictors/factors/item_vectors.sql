-- One row per item: the vector that the sweeps came to.
-- input: item_state
-- stored as: item_vectors
-- indexed by: item_key
select profiles.item_id, profiles.item_key, profiles.bias as baseline_bias, item_state.n, errors, each_k(v_k, s_k)
from item_state
join item_profiles as profiles on profiles.item_id = item_state.id
order by profiles.item_key
