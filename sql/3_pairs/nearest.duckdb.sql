-- `nearest`, by heaps of plain numbers, which DuckDB keeps several times faster than heaps of rows.
select
    owner as subject,
    unnest(arg_max(other, merit(similarity, other), least(:keep, 999999))) as other,
    unnest(arg_max(similarity, merit(similarity, other), least(:keep, 999999))) as similarity,
    unnest(arg_max(cast(overlap as int), merit(similarity, other), least(:keep, 999999))) as overlap
from similarities
where similarity > :least_similarity and overlap >= :min_overlap
group by owner
order by subject
