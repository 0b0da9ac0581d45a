-- One row per user: the cluster that k-means, or `refresh`, came to.
-- input: members
-- stored as: user_clusters
-- indexed by: user_key, cluster
-- users in: user_key
select user_key, cluster from members order by user_key
