-- For a block of target pairs, look each candidate's similarity up by one integer.
-- input: target_pairs
-- faster form of: knn_candidates when $in_bulk
select
    pairs.target, pairs.item_key, sorted_ratings.subject as neighbour, near.similarity, near.sort_key, sorted_ratings.x
from sorted_ratings
join target_pairs as pairs
    on sorted_ratings.feature = case $orientation when 'user' then pairs.item_key else pairs.target end
join numbered_similarities as near on near.pair
    = cast(case $orientation when 'user' then pairs.target else pairs.item_key end as bigint) * fitted_subjects()
    + sorted_ratings.subject
