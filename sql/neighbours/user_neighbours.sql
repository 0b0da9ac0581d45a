-- One row per user and neighbour.
select id as user_id, other_id, rank, similarity, overlap
from neighbours(side => 'user', nearness => $user_nearness, stored_links => user_links)
