-- One row per user and each of their nearest others, by the cosine of whole vectors or by SCBPCC's.
-- stored as: user_links
-- indexed by: subject
-- users in: subject, other
select subject, other, similarity, overlap
from nearest(side => 'user', owner => 'key', similarities => cosines, keep => $user_neighbours, min_overlap => 1)
where $predictor <> 'scbpcc'
union all
select subject, other, similarity, overlap
from nearest(side => 'user', owner => 'key', similarities => smoothed_cosines, keep => $user_neighbours, min_overlap => 1)
where $predictor = 'scbpcc'
