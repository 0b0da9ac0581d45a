-- `pooled`, by heaps of plain numbers, which DuckDB keeps several times faster than heaps of rows.
with nearest_k as (
    select
        asker,
        item_key,
        max(similarity, least(:k, 999999)) as weights,
        arg_max(x, merit, least(:k, 999999)) as xs
    from candidates
    group by asker, item_key
)

select
    asker,
    item_key,
    list_inner_product(weights, xs) / list_sum(weights) as lift,
    len(weights) as support,
    cast(null as double) as disagreement
from nearest_k
