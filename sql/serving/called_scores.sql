-- `item_scores` for the one who is asked about. If the ranker has none for them, they get a visitor's.
-- input: item_scores, visitor_scores
select target, item_key, item_id, score, prediction, basis from item_scores
union all
select target, item_key, item_id, score, prediction, basis
from visitor_scores
where not $scores_visitors and not exists (select 1 from targets)
