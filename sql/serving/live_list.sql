-- What a function returns: one row per place, with its title and its reason. A linked table may hold an item twice.
-- input: shown_places, cited_reasons
select
    places.rank,
    places.item_id,
    min(titles.title) as title,
    places.score,
    cited.via_item_id,
    min(coalesce(cited.reason, uncited.reason)) as reason
from shown_places as places
left join cited_reasons(target_pairs => shown_places) as cited on cited.item_key = places.item_key
left join called_reasons as uncited on uncited.item_key = places.item_key
left join titles on titles.joined_id = joinable(places.item_id)
group by places.rank, places.item_id, places.score, cited.via_item_id
