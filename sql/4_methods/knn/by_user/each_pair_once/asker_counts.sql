-- One row: how many askers the fit knew, and how many came with a refresh since.
select
    count(case when user_key <= :fitted_subjects then 1 end) as fitted,
    count(case when user_key > :fitted_subjects then 1 end) as newcomers
from askers
