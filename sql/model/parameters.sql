-- One row per fitted number. An absent weight is 0.
-- input: given_rows
-- stored as: fit_parameters
select name, cast(value as double) as value
from given_rows
