-- One row per ordered pair of users with an item in common: their cosine over the owner's items, with the other's
-- gaps filled from their cluster. The sums start as if all were filled, which costs a row for each cluster.
-- supplies: user_similarities when $predictor = 'scbpcc'
with own_norms as (
    select owner, sum(x * x) as xx from own_vectors group by owner
),

all_filled as (
    select
        own_vectors.owner,
        means.cluster,
        sum(own_vectors.x * filled_weight() * means.x) as xy,
        sum(power(filled_weight() * means.x, 2)) as yy
    from own_vectors
    join cluster_means as means on means.item_key = own_vectors.feature
    group by own_vectors.owner, means.cluster
)

select
    pairs.owner,
    pairs.other,
    steady_cosine((pairs.xy + coalesce(all_filled.xy, 0)), own_norms.xx, pairs.yy + coalesce(all_filled.yy, 0)) as similarity,
    pairs.overlap
from smoothed_products as pairs
join own_norms on own_norms.owner = pairs.owner
join user_clusters on user_clusters.user_key = pairs.other
left join all_filled on all_filled.owner = pairs.owner and all_filled.cluster = user_clusters.cluster
