-- `ranked`, for those of whom nothing is known. They have had nothing, so --offer again is for the caller to mind.
-- input: ranks, visitor_scores
select *
from ranks(item_scores => visitor_scores, offers_only_repeats => false)
