-- One row per subject and neighbour, by id, the most similar first. The predictor says how they are found.
-- input: near_subjects
select
    near.owner as id,
    subjects.id as other_id,
    row_number() over (partition by near.owner order by sort_key(near.similarity, near.other) desc) as rank,
    near.similarity,
    near.overlap
from near_subjects as near
join subjects on subjects.subject = near.other
where near.similarity > $least_similarity
