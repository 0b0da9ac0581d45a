-- One row per item and each of its nearest others, by the cosine of whole vectors.
-- stored as: item_links
-- indexed by: subject, other
select subject, other, similarity, overlap
from nearest(
    side => 'item', owner => 'key', similarities => cosines, keep => $item_neighbours, min_overlap => $item_overlap
)
