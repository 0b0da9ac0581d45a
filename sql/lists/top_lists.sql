-- One row per user and place in their first $n, with its reason. `total` is what their scores were divided by.
-- With no lists to store, the second arm gives the empty table its columns.
-- input: targets
-- stored as: top_lists
-- indexed by: user_id
select targets.user_id, rank, item_id, score, prediction, basis, via_item_id, reason, total
from explained_places(places => listed_pairs, target_pairs => listed_pairs)
join targets on targets.target = explained_places.target
where $n > 0
union all
select
    user_id, 0 as rank, item_id, rating as score, rating as prediction, 'baseline' as basis, item_id as via_item_id,
    'none' as reason, rating as total
from normalised_ratings
where $n = 0 and 1 = 0
