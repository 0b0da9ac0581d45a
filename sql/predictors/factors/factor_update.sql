-- One row per subject: its vector, moved along d to the lowest point of its regression. All subjects move at once.
with curvatures as (
    select subject, sum(change * change) as curvature
    from (
        select rated.subject, once(sum_k(own.d_k * other.v_k)) as change
        from sided_ratings as rated
        join factor_gradients as own on own.subject = rated.subject
        join other_factors as other on other.feature = rated.feature
    ) as changes
    group by subject
),

sized as (
    select own.*, coalesce(slope / nullif(ridge_curvature + coalesce(curvature, 0), 0), 0) as distance
    from factor_gradients as own
    left join curvatures on curvatures.subject = own.subject
)

select id, subject, n, errors, each_k(flushed(v_k + distance * d_k) as v_k, s_k)
from sized
