-- One row per pair and pooled rating: the $k most similar of its candidates.
-- supplies: evidence when $predictor = 'knn'
with placed as (
    select
        target,
        item_key,
        neighbour,
        similarity,
        x,
        row_number() over (partition by target, item_key order by sort_key desc) as place
    from knn_candidates
)

select
    target,
    item_key,
    case $orientation when 'user' then 'similar_user' else 'similar_item' end as source,
    case $orientation when 'user' then neighbour end as via_user_key,
    case $orientation when 'item' then neighbour end as via_item_key,
    similarity as weight,
    x
from placed
where place <= $k
