-- `item_scores` for the one who is asked about. If the ranker has none for them, they get a visitor's.
-- Unless it $goes_deep, the first part of the ranking is enough.
-- input: item_scores, visitor_scores
select target, item_key, item_id, score, prediction, basis from item_scores
union all
select target, item_key, item_id, score, prediction, basis
from visitor_scores
where not $scores_visitors and $goes_deep and not exists (select 1 from targets)
union all
select target, item_key, item_id, score, prediction, basis
from visitor_scores
where not $scores_visitors and not $goes_deep and not exists (select 1 from targets)
    and item_key in (select item_key from catalogue where popularity_rank between 1 and 12 * cast($n as bigint))
