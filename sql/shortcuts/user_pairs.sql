-- One row per pair of users with a positive similarity, each pair once.
-- input: knn_similarities
select owner, other, similarity
from knn_similarities(side => 'user', owner => 'key in the pool')
where is_positive(similarity) and owner < other
