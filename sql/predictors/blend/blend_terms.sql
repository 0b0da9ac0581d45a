-- One row per pair with evidence: four weighted means of residuals, each shrunk towards 0, the factors' term,
-- and how far the ratings behind `rated_alike` and `peers` lie apart.
select
    target,
    item_key,
    shrunk_mean(sum(rated_alike * x), sum(rated_alike)) as rated_alike,
    shrunk_mean(sum(same_raters * x), sum(same_raters)) as same_raters,
    shrunk_mean(sum(ease * x), sum(ease)) as ease,
    shrunk_mean(sum(peers * x), sum(peers)) as peers,
    sum(factors) as factors,
    sqrt(greatest(
        (sum((rated_alike + peers) * x * x) + $unit * $unit) / (sum(rated_alike) + sum(peers) + 1)
            - power((sum(rated_alike * x) + sum(peers * x)) / (sum(rated_alike) + sum(peers) + 1), 2),
        0
    )) as disagreement,
    count(via_item_key) as support
from blend_evidence
group by target, item_key
