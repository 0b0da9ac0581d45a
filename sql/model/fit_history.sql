-- One row per estimator, iteration and number that it reached.
-- input: given_rows
-- stored as: fit_iterations
select estimator, cast(iteration as int) as iteration, name, cast(value as double) as value
from given_rows
