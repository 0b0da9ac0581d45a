-- One row per estimator, iteration and number that it reached.
select estimator, iteration, name, value
from fit_iterations
