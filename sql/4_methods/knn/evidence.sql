-- One row per pair and pooled rating: the :k most similar of its candidates.
with placed as (
    select
        asker,
        item_key,
        neighbour,
        similarity,
        x,
        row_number() over (partition by asker, item_key order by merit desc) as place
    from candidates
)

select
    asker,
    item_key,
    case :orientation when 'user' then 'similar_user' else 'similar_item' end as source,
    case :orientation when 'user' then neighbour end as via_user_key,
    case :orientation when 'item' then neighbour end as via_item_key,
    similarity as weight,
    x
from placed
where place <= :k
