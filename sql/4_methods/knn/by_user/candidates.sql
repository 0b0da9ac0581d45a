-- One row per pair and rating that might be pooled for it: those of the similar users who rated the item.
-- A model stores no pairs of users: similarities are computed when asked.
select
    similarities.owner as asker,
    pool.feature as item_key,
    similarities.other as neighbour,
    similarities.similarity,
    merit(similarities.similarity, similarities.other) as merit,
    pool.x
from similarities
join pool on pool.subject = similarities.other
join wanted on wanted.asker = similarities.owner and wanted.item_key = pool.feature
where similarities.similarity > :least_similarity
