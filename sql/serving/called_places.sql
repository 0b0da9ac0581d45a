-- One row per place in the first $n of the one who is asked about.
-- input: ranks
-- supplies: shown_places otherwise
select target, rank, item_key, item_id, score
from ranks(item_scores => called_scores)
where rank <= $n
