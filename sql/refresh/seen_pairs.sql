-- `pair_states`, as the stored lists last saw them.
-- stored as: seen_pairs
select user_id, mark
from pair_states
