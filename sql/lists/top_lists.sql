-- One row per user and place in their first $n, with its reason.
-- stored as: top_lists
-- indexed by: user_id
select targets.user_id, rank, item_id, score, prediction, basis, via_item_id, reason
from explained_places(places => list_places, target_pairs => list_places)
join targets on targets.target = explained_places.target
