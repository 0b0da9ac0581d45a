-- One row per place in a list, with its reason. A ranker of events gives no prediction, so a predictor beside it
-- is asked for one.
-- input: places, targets, cited_reasons
with with_predictions as (
    select target, rank, item_key, item_id, score, prediction, basis, total
    from places
    where not $predicts_aside
    union all
    select
        places.target, places.rank, places.item_key, places.item_id, places.score, predictions.prediction,
        places.basis, places.total
    from places
    join targets on targets.target = places.target
    left join predictions on predictions.user_id = targets.user_id and predictions.item_id = places.item_id
    where $predicts_aside
)

select
    places.target,
    places.rank,
    places.item_id,
    places.score,
    case when $predictor <> 'none' then places.prediction end as prediction,
    places.basis,
    cited.via_item_id,
    coalesce(cited.reason, uncited_words(item.n)) as reason,
    cast(places.total as double) as total
from with_predictions as places
join listable_items as item on item.item_key = places.item_key
left join cited_reasons as cited on cited.target = places.target and cited.item_key = places.item_key
