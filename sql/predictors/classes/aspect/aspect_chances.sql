-- One row per item and level: the M step of the aspect model. The prior is worth two ratings, given by habit.
with class_shares as (
    select level, each_k(habit_k / sum(habit_k) over () as habit_k) from class_habits
)

select
    counts.item_key,
    counts.level,
    each_k(greatest((count_k + 2 * habit_k) / (sum(count_k) over (partition by counts.item_key) + 2), 1e-30) as chance_k)
from level_counts as counts
join class_shares on class_shares.level = counts.level
