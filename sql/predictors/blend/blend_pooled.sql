-- One row per pair with evidence: its terms, mixed.
-- supplies: pooled when $predictor = 'blend'
select
    target,
    item_key,
    blended(rated_alike, same_raters, ease, peers, factors) as shift,
    support,
    case when support > 0 then 'neighbours' else 'baseline' end as basis,
    disagreement
from blend_terms
