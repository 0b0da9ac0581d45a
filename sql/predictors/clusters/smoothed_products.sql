-- One row per ordered pair of users with an item in common: what the other's real ratings change in the sums of
-- `smoothed_cosines`, against their cluster's means.
-- input: pool
with others as (
    select pool.subject, pool.feature, real_weight() * pool.x as rated, filled_weight() * coalesce(cluster_means.x, 0) as filled
    from pool
    join user_clusters on user_clusters.user_key = pool.subject
    left join cluster_means on cluster_means.cluster = user_clusters.cluster and cluster_means.item_key = pool.feature
)

select
    own_vectors.owner,
    others.subject as other,
    count(*) as overlap,
    sum(own_vectors.x * (rated - filled)) as xy,
    sum(rated * rated - filled * filled) as yy
from own_vectors
join others on others.feature = own_vectors.feature
where others.subject <> own_vectors.subject
group by others.subject, own_vectors.owner
