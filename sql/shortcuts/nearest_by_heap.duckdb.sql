-- DuckDB keeps a heap of plain numbers several times faster than a heap of rows.
-- input: similarities
-- faster form of: nearest
with keyed as (
    select owner, other, similarity, overlap, sort_key(similarity, other) as sort_key
    from similarities
    where similarity > $least_similarity and overlap >= $min_overlap
),

last_places as (
    select owner, max(sort_key, least($keep, 999999))[-1] as sort_key
    from keyed
    group by owner
)

select keyed.owner as subject, keyed.other, keyed.similarity, cast(keyed.overlap as int) as overlap
from keyed
join last_places on last_places.owner = keyed.owner
where keyed.sort_key >= last_places.sort_key
order by subject
