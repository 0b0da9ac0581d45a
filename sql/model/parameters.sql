-- One row per fitted number. Files read each as a constant: $mean, $alpha.
-- input: estimated_numbers
-- stored as: fit_parameters
select name, cast(value as double) as value
from estimated_numbers
