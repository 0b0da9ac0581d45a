-- One row per pair with evidence: its weighted mean.
-- input: evidence
-- supplies: pooled otherwise
select
    target,
    item_key,
    sum(weight * x) / nullif(sum(weight), 0) as shift,
    count(*) as support,
    'neighbours' as basis,
    cast(null as double) as disagreement
from evidence
group by target, item_key
