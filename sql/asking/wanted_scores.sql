-- One row per target who may be offered the one item that is asked about.
-- input: item_scores
select target, item_key, item_id, score, prediction, basis
from item_scores(target_pairs => wanted_pairs)
where item_key = $item_key
