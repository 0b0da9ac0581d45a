-- One row per subject and neighbour, by id, the most similar first. They come from the links that the model
-- stores, or else are computed when asked. Where ratings are implicit, they come from who took what.
-- input: links
with near as (
    select subjects.id as owner, links.other, links.similarity, links.overlap
    from links
    join subjects on subjects.subject = links.subject
    where $nearness = 'links' and not $implicit
    union all
    select owner, other, similarity, overlap from knn_similarities(owner => 'id')
    where $nearness = 'knn' and not $implicit
    union all
    select owner, other, similarity, overlap from cosines(owner => 'id')
    where $nearness = 'cosine' and not $implicit
    union all
    select owner, other, similarity, overlap from factor_cosines
    where $nearness = 'factors' and not $implicit
    union all
    select owner, other, similarity, overlap
    from cosines(owner => 'id', compared => 'taken', projection => 'cosine', damping => 5)
    where $implicit
)

select
    near.owner as id,
    subjects.id as other_id,
    row_number() over (partition by near.owner order by sort_key(near.similarity, near.other) desc) as rank,
    near.similarity,
    near.overlap
from near
join subjects on subjects.subject = near.other
where near.similarity > $least_similarity
