-- One row per feature: y, moved along d to the lowest point. Each column is a regression of its own.
with changes as (
    select count(*) as n, each_k(sum(d_k) as change_k)
    from sided_ratings as rated
    join implicit_gradients on implicit_gradients.feature = rated.feature
    group by rated.subject
),

curvatures as (
    select each_k(sum(change_k * change_k / n) as curvature_k) from changes
),

slopes as (
    select each_k(sum(diagonal * d_k * d_k) as slope_k, sum(d_k * d_k) as ridge_k) from implicit_gradients
),

moves as (
    select each_k(coalesce(slope_k / nullif(curvature_k + ridge_k, 0), 0) as step_k)
    from slopes
    cross join curvatures
)

select feature, each_k(flushed(y_k + step_k * d_k) as y_k)
from implicit_gradients
cross join moves
