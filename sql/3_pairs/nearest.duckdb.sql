-- `nearest`, by a heap of plain numbers, which DuckDB keeps several times faster than a heap of rows.
with eligible as (
    select owner, other, similarity, overlap, merit(similarity, other) as merit
    from similarities
    where similarity > :least_similarity and overlap >= :min_overlap
),

last_places as (
    select owner, max(merit, least(:keep, 999999))[-1] as merit
    from eligible
    group by owner
)

select eligible.owner as subject, eligible.other, eligible.similarity, cast(eligible.overlap as int) as overlap
from eligible
join last_places on last_places.owner = eligible.owner
where eligible.merit >= last_places.merit
order by subject
