-- One row per two subjects with a feature in common, compared when asked.
-- supplies: near_subjects when $nearness = 'cosine'
select owner, other, similarity, overlap
from cosines(owner => 'id')
