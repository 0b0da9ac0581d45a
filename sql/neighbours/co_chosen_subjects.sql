-- One row per two subjects with a feature in common, compared when asked by who took what, where ratings say no more.
-- supplies: near_subjects when $nearness = 'takers'
select owner, other, similarity, overlap
from cosines(owner => 'id', compared => 'taken', projection => 'cosine', damping => 5)
