-- One row per pair of users with a positive similarity, each pair once.
select owner, other, similarity
from knn_similarities(side => 'user', owner => 'key in the pool')
where similarity > $least_similarity and owner < other
