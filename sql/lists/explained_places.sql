-- One row per place in a list, with its reason.
-- input: predicted_places, cited_reasons, uncited_reasons
select
    places.target,
    places.rank,
    places.item_id,
    places.score,
    places.prediction,
    places.basis,
    cited.via_item_id,
    coalesce(cited.reason, uncited.reason) as reason
from predicted_places as places
join uncited_reasons as uncited on uncited.item_key = places.item_key
left join cited_reasons as cited on cited.target = places.target and cited.item_key = places.item_key
