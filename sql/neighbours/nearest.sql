-- One row per link that is kept: each subject's $keep most similar others.
-- input: similarities
with placed as (
    select
        owner,
        other,
        similarity,
        overlap,
        row_number() over (partition by owner order by sort_key(similarity, other) desc) as place
    from similarities
    where similarity > $least_similarity and overlap >= $min_overlap
)

select owner as subject, other, similarity, cast(overlap as int) as overlap
from placed
where place <= $keep
order by subject
