-- One row per ordered pair of items with a positive similarity; each pair is computed once, by the
-- block of its smaller key. All are kept, since any may be among the nearest that some user rated.
select
    case when directions.forward then similarities.owner else similarities.other end as subject,
    case when directions.forward then similarities.other else similarities.owner end as other,
    similarities.similarity,
    cast(similarities.overlap as int) as overlap
from similarities
cross join (values (true), (false)) as directions (forward)
where similarities.similarity > :least_similarity
