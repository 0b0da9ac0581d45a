-- One row per pair, for a method that pools no ratings: its one term.
-- input: latent_terms
-- supplies: pooled when $predictor in ('svd', 'svd++', 'aspect', 'fmm')
select target, item_key, shift, 0 as support, source as basis, cast(null as double) as disagreement
from latent_terms
