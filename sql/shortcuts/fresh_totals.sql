-- `softmax_totals` by user. They come out the same whichever unlinked items are looked at, so one is enough.
select targets.user_id, totals.total
from softmax_totals(target_pairs => wanted_pairs) as totals
join targets on targets.target = totals.target
