-- One row per ordered pair of items with a positive similarity. Each pair is computed once. All are kept,
-- since any may be among the nearest that some user rated.
-- input: knn_similarities
-- stored as: item_links
-- indexed by: subject
select
    case when directions.forward then similarities.owner else similarities.other end as subject,
    case when directions.forward then similarities.other else similarities.owner end as other,
    similarities.similarity,
    cast(similarities.overlap as int) as overlap
from knn_similarities(side => 'item', owner => 'key in the pool') as similarities
cross join (values (true), (false)) as directions (forward)
where is_positive(similarities.similarity) and similarities.owner < similarities.other
