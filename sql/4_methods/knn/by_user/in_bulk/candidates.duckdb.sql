-- `candidates` for a block of wanted pairs. One integer names two users, so their similarity is one lookup.
with near as (
    select
        cast(owner as bigint) * :fitted_subjects + other as pair,
        similarity,
        merit(similarity, other) as merit
    from similarities
    where similarity > :least_similarity
)

select wanted.asker, wanted.item_key, near.similarity, near.merit, lenders.x
from lenders
join wanted on wanted.item_key = lenders.feature
join near on near.pair = cast(wanted.asker as bigint) * :fitted_subjects + lenders.subject
