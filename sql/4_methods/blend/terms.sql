-- One row per pair with evidence: four weighted means of residuals, each shrunk towards 0, and how far
-- the ratings behind the two main ones lie apart.
select
    asker,
    item_key,
    sum(taste * x) / (sum(taste) + 1) as taste,
    sum(audience * x) / (sum(audience) + 1) as audience,
    sum(ease * x) / (sum(ease) + 1) as ease,
    sum(peers * x) / (sum(peers) + 1) as peers,
    sqrt(greatest(
        (sum((taste + peers) * x * x) + :unit * :unit) / (sum(taste) + sum(peers) + 1)
            - power((sum(taste * x) + sum(peers * x)) / (sum(taste) + sum(peers) + 1), 2),
        0
    )) as disagreement,
    count(*) as support
from evidence
group by asker, item_key
