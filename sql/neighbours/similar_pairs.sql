-- One row per ordered pair that is alike enough to be linked.
-- input: similarities
select owner, other, 0 as signal, similarity, cast(overlap as int) as overlap, sort_key(similarity, other) as sort_key
from similarities
where similarity > $least_similarity and overlap >= $min_overlap
