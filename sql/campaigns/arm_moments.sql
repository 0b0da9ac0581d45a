-- One row per period after the start, measure and arm: the moments of each user's measure y, and of their same measure x
-- before the campaign. The driver's intervals need nothing else.
with paired as (
    select period, measure, arm, y, sum(case when period = 0 then y else 0 end) over (partition by user_text, measure) as x
    from user_measures
)

select
    period,
    measure,
    arm,
    count(*) as users,
    count_if(y <> 0) as active_users,
    avg(y) as mean_y,
    avg(x) as mean_x,
    var_pop(y) as variance_y,
    var_pop(x) as variance_x,
    covar_pop(x, y) as covariance
from paired
where period > 0
group by period, measure, arm
