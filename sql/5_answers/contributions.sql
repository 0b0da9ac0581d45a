-- One row per pair and pooled rating: its part of `pooled.lift`.
select
    asker,
    item_key,
    source,
    via_user_key,
    via_item_key,
    weight * x / sum(weight) over (partition by asker, item_key) as lift
from evidence
