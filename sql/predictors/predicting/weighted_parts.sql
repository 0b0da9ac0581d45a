-- One row per pair and pooled rating: its part of `weighted_means`.
-- input: evidence
-- supplies: contributions otherwise
select
    target,
    item_key,
    source,
    via_user_key,
    via_item_key,
    weight * x / nullif(sum(weight) over (partition by target, item_key), 0) as shift
from evidence
