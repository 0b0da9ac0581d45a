-- `next_candidates`, without the items that no answer will hold. A target's list needs them only if it needs named ones.
-- supplies: summed_pairs when $in_batch
select *, $lists_go_deep and has_named = 1 as goes_deep
from next_candidates
where is_candidate or is_named = 1 or ($lists_go_deep and has_named = 1)
