-- One row per user and each of their nearest others, by the cosine of whole vectors or by SCBPCC's.
-- input: user_similarities
-- stored as: user_links
-- indexed by: subject
-- users in: subject, other
select owner as subject, other, similarity, overlap
from strongest(
    weighted_links => similar_pairs, similarities => user_similarities, side => 'user', owner => 'key',
    keep => $user_neighbours, min_overlap => 1
)
order by subject
