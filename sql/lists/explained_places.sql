-- One row per place in a list, with its reason. A ranker of events gives no prediction, so a predictor beside it
-- is asked for one.
-- input: places, targets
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
    via.item_id as via_item_id,
    worded(causes.wording, coalesce(titles.title, cast(via.item_id as string))) as reason,
    cast(places.total as double) as total
from with_predictions as places
left join strongest_causes as causes on causes.target = places.target and causes.item_key = places.item_key
left join listable_items as via on via.item_key = causes.via_item_key
left join titles on titles.item_text = cast(via.item_id as string)
