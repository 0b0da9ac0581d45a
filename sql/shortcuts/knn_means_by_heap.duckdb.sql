-- DuckDB keeps heaps of plain numbers several times faster than heaps of rows.
-- faster form of: weighted_means when $predictor = 'knn'
with nearest_k as (
    select
        target,
        item_key,
        max(similarity, least($k, 999999)) as weights,
        arg_max(x, sort_key, least($k, 999999)) as xs
    from knn_candidates
    group by target, item_key
)

select
    target,
    item_key,
    list_inner_product(weights, xs) / list_sum(weights) as shift,
    len(weights) as support,
    'neighbours' as basis,
    cast(null as double) as disagreement
from nearest_k
