-- One row per item that `rerank` is given. Those that a list could hold come first, by their scores. Those that it could not
-- have no score, and then come the unknown ones; both keep the order in which they were given.
-- input: requests, eligible
-- supplies: shown_places when $reranks
with given as (
    select item_id, min(position) as position from requests where item_id is not null group by item_id
)

select
    0 as target,
    row_number() over (order by significant(score) desc nulls last, scores.item_key, catalogue.item_key is null, position) as rank,
    scores.item_key,
    given.item_id,
    score
from given
left join catalogue on catalogue.item_id = given.item_id
left join eligible(item_scores => called_scores, target_pairs => named_pairs) as scores on scores.item_key = catalogue.item_key
