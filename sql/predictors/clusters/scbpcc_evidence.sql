-- One row per pair and neighbour: their rating of the item, or else their cluster's mean, which weighs less.
-- input: target_pairs?
-- supplies: evidence when $predictor = 'scbpcc'
select
    target_profiles.target,
    means.item_key,
    case when ratings.x is null then 'cluster' else 'similar_user' end as source,
    user_links.other as via_user_key,
    means.item_key as via_item_key,
    user_links.similarity * case when ratings.x is null then filled_weight() else real_weight() end as weight,
    coalesce(ratings.x, means.x) as x
from target_profiles
join user_links on user_links.subject = target_profiles.user_key
join user_clusters on user_clusters.user_key = user_links.other
join cluster_means as means on means.cluster = user_clusters.cluster
join target_pairs on target_pairs.target = target_profiles.target and target_pairs.item_key = means.item_key
left join normalised_ratings as ratings on ratings.user_key = user_links.other and ratings.item_key = means.item_key
