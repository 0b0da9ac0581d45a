-- One row per item and each of its nearest others, by the cosine of whole vectors.
-- stored as: item_links
-- indexed by: subject, other
select owner as subject, other, similarity, overlap
from strongest(
    weighted_links => similar_pairs, similarities => cosines, side => 'item', owner => 'key',
    keep => $item_neighbours, min_overlap => $item_overlap
)
order by subject
