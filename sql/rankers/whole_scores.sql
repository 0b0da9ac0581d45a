-- One row per pair, for a ranker whose score has no parts: the whole of it.
-- input: item_scores
-- supplies: causes otherwise
select target, item_key, cast(null as int) as via_item_key, $signal as signal, score as contribution
from item_scores(offers_repeats => true)
