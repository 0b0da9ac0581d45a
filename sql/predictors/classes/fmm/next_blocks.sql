-- One row per class of items and level: the M step for the blocks' chances. The prior adds 0.01 to each count.
with counted as (
    select item_class, level, each_k(sum(count_k) + 0.01 as count_k)
    from block_counts
    group by item_class, level
)

select item_class, level, each_k(count_k / sum(count_k) over (partition by item_class) as chance_k)
from counted
