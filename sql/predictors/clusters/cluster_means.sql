-- One row per cluster and item: the last `centroids`.
-- supplies: centres when $folding_in
-- stored as: cluster_means
-- indexed by: cluster, item_key
select cluster, item_key, x from centroids order by cluster
