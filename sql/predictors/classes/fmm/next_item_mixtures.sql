-- One row per item and class of items: the M step for its share. The prior is worth one rating, spread evenly.
with counted as (
    select item_key, item_class, sum(sum_k(count_k)) + 1 / cast($item_classes as double) as ratings
    from block_counts
    group by item_key, item_class
)

select item_key, item_class, ratings / sum(ratings) over (partition by item_key) as share
from counted
