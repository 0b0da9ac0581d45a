-- One row per feature: the direction d in which y better foretells the subjects' vectors, under a ridge of 1.
with residuals as (
    select own.subject, own.n, each_k(own.v_k - implied.z_k as r_k)
    from own_factors as own
    join implied_means as implied on implied.subject = own.subject
),

-- With `once`, PostgreSQL computes these for each subject, and not again for each of its ratings.
centred as (
    select subject, once(1 / cast(n as double)) as share, each_k((r_k - mean_k) / sqrt(n) as r_k)
    from residuals
    cross join (select each_k(avg(r_k) as mean_k) from residuals) as means
    where n > 0
),

sums as (
    select rated.feature, sum(share) as weight, each_k(sum(r_k) as pull_k)
    from sided_ratings as rated
    join centred on centred.subject = rated.subject
    group by rated.feature
)

select
    weights.feature,
    coalesce(weight, 0) + 1 as diagonal,
    each_k(y_k, flushed(coalesce(pull_k, 0) - y_k) / (coalesce(weight, 0) + 1) as d_k)
from implicit_weights as weights
left join sums on sums.feature = weights.feature
