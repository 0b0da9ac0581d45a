-- One row per item and neighbour that the rules let through as they are now.
-- input: nearest_items, open_items?
select near.item_id, other_id, row_number() over (partition by near.item_id order by near.rank) as rank, similarity, overlap
from nearest_items as near
join open_items on open_items.item_id = near.other_id
group by near.item_id, other_id, near.rank, similarity, overlap
