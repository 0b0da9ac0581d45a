-- One row per similarity that a block needs, under one integer for its two subjects, which makes it one lookup.
-- input: knn_similarities
with either as (
    select owner, other, similarity
    from knn_similarities(side => 'user', owner => 'target')
    where $orientation = 'user' and is_positive(similarity)
    union all
    select other as owner, subject as other, similarity
    from knn_item_links
    where $orientation = 'item'
)

select
    cast(owner as bigint) * fitted_subjects() + other as pair,
    similarity,
    sort_key(similarity, other) as sort_key
from either
