-- One row per item and neighbour that --where lets through.
-- input: nearest_items, allowed_items?
select near.item_id, other_id, row_number() over (partition by near.item_id order by near.rank) as rank, similarity, overlap
from nearest_items as near
join allowed_items on allowed_items.item_id = near.other_id
