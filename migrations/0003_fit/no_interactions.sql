-- No rows, for a model whose linked log cannot be read.
select
    user_id, item_id, cast(null as timestamp) as occurred_at, cast(null as string) as kind, rating as quantity,
    cast(null as string) as basket_id, rating
from fit.scores
where false
