-- One row per pair and rating that might be pooled for it: those of the similar users who rated the item, or
-- the user's own of similar items. A model stores no pairs of users: they are compared when asked.
-- input: target_pairs?, knn_similarities, pool
select
    similarities.owner as target,
    pool.feature as item_key,
    similarities.other as neighbour,
    similarities.similarity,
    sort_key(similarities.similarity, similarities.other) as sort_key,
    pool.x
from knn_similarities(side => 'user', owner => 'target') as similarities
join pool(side => 'user') on pool.subject = similarities.other
join target_pairs on target_pairs.target = similarities.owner and target_pairs.item_key = pool.feature
where $orientation = 'user' and is_positive(similarities.similarity)
union all
select
    target_ratings.target,
    links.other as item_key,
    links.subject as neighbour,
    links.similarity,
    sort_key(links.similarity, links.subject) as sort_key,
    target_ratings.x
from target_ratings
join knn_item_links as links on links.subject = target_ratings.item_key
join target_pairs on target_pairs.target = target_ratings.target and target_pairs.item_key = links.other
where $orientation = 'item'
