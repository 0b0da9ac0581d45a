-- `ruled_scores`, for only the items that the target has had.
-- supplies: eligible when $offers_only_repeats
-- supplies: members_scores when $offers_only_repeats
select scores.*
from ruled_scores as scores
join target_history as own on own.target = scores.target and own.item_key = scores.item_key
where own.has_had = 1
