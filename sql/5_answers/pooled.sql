-- One row per pair with evidence: its weighted mean.
select
    asker,
    item_key,
    sum(weight * x) / sum(weight) as lift,
    count(*) as support,
    cast(null as double) as disagreement
from evidence
group by asker, item_key
