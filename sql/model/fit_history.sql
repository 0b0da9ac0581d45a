-- One row per estimator, iteration and number that it reached.
-- input: estimators_steps
-- stored as: fit_iterations
select estimator, cast(iteration as int) as iteration, name, cast(value as double) as value
from estimators_steps
