-- One row per item and neighbour. An item that no user has taken has those that are like it in words.
-- input: fitted_ratings
-- supplies: nearest_items when $ranker = 'next'
select item_id, other_id, rank, similarity, overlap
from compared_items
union all
select one.item_id, another.item_id, -weight_key(links.alike, another.popularity_rank), links.alike, 0
from links
join catalogue as one on one.item_key = links.via_item_key
join catalogue as another on another.item_key = links.item_key
where links.alike > 0
    and not exists (select 1 from fitted_ratings as fitted where fitted.item_key = one.item_key)
