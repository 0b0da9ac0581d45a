-- One row: less twice the Kullback-Leibler divergence from each class's habit to its chances, over all the items.
-- supplies: prior_of_chances when $predictor = 'aspect'
select 2 * max(items) * sum_k(ln(sum(habit_k))) as log_prior
from class_habits
