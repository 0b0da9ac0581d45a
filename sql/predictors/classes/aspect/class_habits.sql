-- One row per level: each class's habit, which is the geometric mean of its chances over the items. Once scaled
-- to add up to 1, that is the distribution from which the items diverge least, so choosing it cannot undo EM's gain.
select level, count(*) as items, each_k(exp(avg(ln(chance_k))) as habit_k)
from level_counts
group by level
