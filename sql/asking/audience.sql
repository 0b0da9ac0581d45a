-- The users most likely to want an item, each with their reason.
select places.rank, places.user_id, places.score, explained.reason, explained.via_item_id
from audience_places as places
join explained_places(predicted_places => audience_places, target_pairs => audience_places) as explained
    on explained.target = places.target
order by places.rank
