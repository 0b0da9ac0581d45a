-- One row per pair of users with a positive similarity, in a pass that takes each once.
select owner, other, similarity
from similarities
where similarity > :least_similarity
