-- One row: the standard error of the mean difference. One user's ratings are not independent, so users
-- are the units.
with overall as (
    select sum(total) / sum(cases) as mean, sum(cases) as cases, count(*) as users
    from differences
)

select
    sqrt(
        sum(power(differences.total - overall.mean * differences.cases, 2))
            * min(overall.users) / nullif(min(overall.users) - 1, 0)
    ) / min(overall.cases) as standard_error
from differences
cross join overall
