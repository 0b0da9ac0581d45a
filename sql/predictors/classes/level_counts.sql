-- One row per item and level: its chances so far, and how many of its ratings each class is expected to have given.
-- input: chances
select chances.item_key, chances.level, log_likelihood, each_k(chance_k, coalesce(count_k, 0) as count_k)
from chances
left join posterior_sums as counted on counted.item_key = chances.item_key and counted.level = chances.level
