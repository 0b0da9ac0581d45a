-- One row per period after the start, measure and arm: the moments of each user's measure y, and of their same measure x
-- before the campaign. The driver's intervals need nothing else.
with paired as (
    select
        period, measure, arm, y,
        sum(case when period = 0 then y else 0 end) over of_user as x,
        sum(priced_lines) over of_user as priced_lines
    from user_measures
    window of_user as (partition by user_text, measure)
)

select
    period,
    measure,
    arm,
    count(*) as users,
    count_if(y <> 0) as active_users,
    sum(priced_lines) > 0 as has_amounts,
    avg(y) as mean_y,
    avg(x) as mean_x,
    var_pop(y) as variance_y,
    var_pop(x) as variance_x,
    covar_pop(x, y) as covariance
from paired
where period > 0
group by period, measure, arm
