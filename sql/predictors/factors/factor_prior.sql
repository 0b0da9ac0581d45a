-- One row: the noise, and each column's Gaussian prior, about what `implied_means` adds for a subject. They are
-- estimated from the vectors themselves, so nothing is tuned: a factor that explains little is shrunk away.
-- supplies: prior_of_factors otherwise
with spread as (
    select each_k(
        avg(own.v_k - implied.z_k) as mean_k,
        -- The first sweeps' vectors are still too near their start to tell.
        case when $pass > 3 and is_fitted() then var_pop(own.v_k - implied.z_k) + avg(own.s_k) else 0.1 end as variance_k
    )
    from own_factors as own
    join implied_means as implied on implied.subject = own.subject
),

unexplained as (
    select greatest(sum(errors) / nullif(sum(n), 0), 0.001) as noise from other_factors
)

select noise, each_k(mean_k, noise / variance_k as ridge_k)
from spread
cross join unexplained
