-- One row per item and neighbour by their users.
-- supplies: nearest_items otherwise
select id as item_id, other_id, rank, similarity, overlap
from neighbours(side => 'item', nearness => $item_nearness, stored_links => item_links)
