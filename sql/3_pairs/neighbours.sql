-- One row per subject and neighbour, by id, the most similar first.
select
    near.owner as id,
    subjects.id as other_id,
    row_number() over (partition by near.owner order by merit(near.similarity, near.other) desc) as rank,
    near.similarity,
    near.overlap
from near
join subjects on subjects.subject = near.other
where near.similarity > :least_similarity
