-- One row per pair with evidence: its terms, mixed.
-- supplies: pooled when $predictor = 'blend'
select target, item_key, blended(taste, audience, ease, peers, factors) as shift, support, disagreement
from blend_terms
