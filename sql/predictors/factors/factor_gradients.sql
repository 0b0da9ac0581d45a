-- One row per subject: the direction d in which its ridge regression improves, which is the gradient over the
-- diagonal. The other side's variances add to the ridge, since a vector should not lean on what is unsure.
-- input: prior_of_factors
with sums as (
    select
        subject,
        count(*) as n,
        sum(error * error) as squares,
        each_k(sum(error * q_k) as pull_k, sum(q_k * q_k) as weight_k, sum(s_k) as unsure_k)
    from (
        select rated.subject, once(rated.x - sum_k(own.v_k * other.v_k)) as error, each_k(other.v_k as q_k, other.s_k)
        from sided_ratings as rated
        join own_factors as own on own.subject = rated.subject
        join other_factors as other on other.feature = rated.feature
    ) as errors
    group by subject
),

-- The variances come in over three sweeps: at once, they would hold every vector at 0.
eased as (
    select
        own.*,
        coalesce(sums.n, 0) as rated,
        coalesce(sums.squares, 0) as squares,
        each_k(
            coalesce(pull_k, 0) as pull_k,
            coalesce(weight_k, 0) as weight_k,
            coalesce(unsure_k, 0) * least($pass, 3) / 3 as unsure_k
        )
    from own_factors as own
    left join sums on sums.subject = own.subject
),

gradients as (
    select
        eased.id,
        eased.subject,
        rated as n,
        squares + sum_k(v_k * v_k * unsure_k + s_k * (weight_k + unsure_k)) as errors,
        prior.noise,
        each_k(
            v_k,
            prior.ridge_k + unsure_k as ridge_k,
            prior.ridge_k + unsure_k + weight_k as diagonal_k,
            case when is_fitted() then pull_k - unsure_k * v_k - prior.ridge_k * (v_k - prior.mean_k - implied.z_k) else 0 end
                as gradient_k
        )
    from eased
    join implied_means as implied on implied.subject = eased.subject
    cross join prior_of_factors as prior
)

select
    id,
    subject,
    n,
    errors,
    sum_k(gradient_k * gradient_k / diagonal_k) as slope,
    sum_k(gradient_k * gradient_k / diagonal_k * ridge_k / diagonal_k) as ridge_curvature,
    each_k(v_k, gradient_k / diagonal_k as d_k, case when is_fitted() then noise / diagonal_k else 0 end as s_k)
from gradients
