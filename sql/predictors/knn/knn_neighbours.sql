-- One row per two subjects with a co-rating. No such pairs are stored, so they are compared when asked.
-- input: knn_similarities
-- supplies: near_subjects when $nearness = 'knn'
select owner, other, similarity, overlap
from knn_similarities(owner => 'id')
