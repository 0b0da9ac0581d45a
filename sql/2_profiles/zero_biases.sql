-- One row per user: where the baseline's sweeps start.
select user_key, 0 as bias
from user_keys
