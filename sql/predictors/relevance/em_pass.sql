-- One row: the E step at the given bandwidths, averaged over the ratings that have a pool. The M step
-- divides each expected squared distance by its dimension.
with least_costs as (
    select sample_key, min(user_d2 / (2 * $user_bandwidth2) + item_d2 / (2 * $item_bandwidth2)) as cost
    from em_pools
    group by sample_key
),

weighted as (
    select
        em_pools.sample_key,
        least_costs.cost,
        exp(greatest(
            least_costs.cost - em_pools.user_d2 / (2 * $user_bandwidth2) - em_pools.item_d2 / (2 * $item_bandwidth2), -300
        )) as weight,
        em_pools.user_d2,
        em_pools.item_d2
    from em_pools
    join least_costs on least_costs.sample_key = em_pools.sample_key
),

expected as (
    select
        sum(weight * user_d2) / sum(weight) as user_d2,
        sum(weight * item_d2) / sum(weight) as item_d2,
        ln(avg(weight)) - min(cost) as log_kernel
    from weighted
    group by sample_key
)

select avg(user_d2) as user_d2, avg(item_d2) as item_d2, avg(log_kernel) as log_kernel
from expected
