-- One row per pair that may be recommended: the item's appeal to the user, times the chance that they like it.
-- input: candidates
-- supplies: item_scores when $ranker in ('ease', 'cooccurrence')
with judged as (
    select
        target,
        item_key,
        item_id,
        prediction,
        basis,
        appeal(affinity, item_ratings) as appeal,
        chance_of_liking(prediction) as chance
    from candidates
)

select target, item_key, item_id, chance * appeal as score, chance, prediction, basis
from judged
