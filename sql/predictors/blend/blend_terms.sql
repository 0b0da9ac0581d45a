-- One row per pair with evidence: four weighted means of residuals, each shrunk towards 0, the factors' term,
-- and how far the ratings behind `taste` and `peers` lie apart.
select
    target,
    item_key,
    shrunk_mean(sum(taste * x), sum(taste)) as taste,
    shrunk_mean(sum(audience * x), sum(audience)) as audience,
    shrunk_mean(sum(ease * x), sum(ease)) as ease,
    shrunk_mean(sum(peers * x), sum(peers)) as peers,
    sum(factors) as factors,
    sqrt(greatest(
        (sum((taste + peers) * x * x) + $unit * $unit) / (sum(taste) + sum(peers) + 1)
            - power((sum(taste * x) + sum(peers * x)) / (sum(taste) + sum(peers) + 1), 2),
        0
    )) as disagreement,
    count(via_item_key) as support
from blend_evidence
group by target, item_key
