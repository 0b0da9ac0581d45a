-- One row per user and neighbour.
select id as user_id, other_id, rank, similarity, overlap
from neighbours(side => 'user', nearness => $user_nearness, links => user_links)
