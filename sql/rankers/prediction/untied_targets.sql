-- One row per target to whom not every item is the same.
select target
from prediction_scores
group by target
having max(score) > min(score) + 1e-12
