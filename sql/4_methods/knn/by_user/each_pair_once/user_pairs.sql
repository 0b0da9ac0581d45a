-- One row per unordered pair of users with a positive similarity.
select owner, other, similarity
from similarities
where similarity > :least_similarity
