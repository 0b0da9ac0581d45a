-- One row per pair and pooled rating, or the factors' term: its part of `blend_pooled`.
-- supplies: contributions when $predictor = 'blend'
select
    target,
    item_key,
    source,
    via_user_key,
    via_item_key,
    blended(
        shrunk_mean(rated_alike * x, sum(rated_alike) over pair),
        shrunk_mean(same_raters * x, sum(same_raters) over pair),
        shrunk_mean(ease * x, sum(ease) over pair),
        shrunk_mean(peers * x, sum(peers) over pair),
        factors
    ) as shift
from blend_evidence
window pair as (partition by target, item_key)
