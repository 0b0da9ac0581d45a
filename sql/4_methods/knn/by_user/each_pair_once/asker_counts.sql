-- One row: how many askers the fit knew, and how many came with a refresh since.
select count_if(user_key <= :fitted_subjects) as fitted, count_if(user_key > :fitted_subjects) as newcomers
from askers
