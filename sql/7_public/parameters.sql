-- One row per fitted number.
select name, value
from fit_parameters
