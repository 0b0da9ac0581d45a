-- One row per feature: the other side's vectors, which stay fixed meanwhile. `refresh` reads the stored ones.
-- input: user_state, item_state
select subject as feature, n, errors, each_k(v_k, s_k) from user_state where $side = 'item'
union all
select subject as feature, n, errors, each_k(v_k, s_k) from item_state where $side = 'user' and not $folding_in
union all
select item_key as feature, n, errors, each_k(v_k, s_k) from item_vectors where $side = 'user' and $folding_in
