-- One row per pair and pooled rating: of the users who rated the item, the :k most similar.
-- Similarities are computed as they are needed, so no table of user pairs is ever stored.
with placed as (
    select
        similarities.owner as asker,
        pool.feature as item_key,
        similarities.other,
        similarities.similarity,
        pool.x,
        row_number() over (
            partition by similarities.owner, pool.feature
            order by best_first(similarities.similarity, similarities.other)
        ) as place
    from similarities
    join pool on pool.subject = similarities.other
    join wanted on wanted.asker = similarities.owner and wanted.item_key = pool.feature
    where similarities.similarity > :least_similarity
)

select
    asker,
    item_key,
    'similar_user' as source,
    other as via_user_key,
    item_key as via_item_key,
    similarity as weight,
    x
from placed
where place <= :k
