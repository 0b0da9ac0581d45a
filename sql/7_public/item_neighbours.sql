-- One row per item and neighbour.
select id as item_id, other_id, rank, similarity, overlap
from neighbours
