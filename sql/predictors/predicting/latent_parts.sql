-- One row per pair: the whole of `latent_pooled`.
-- input: latent_terms
-- supplies: contributions when $predictor in ('svd', 'svd++', 'aspect', 'fmm')
select target, item_key, source, cast(null as int) as via_user_key, cast(null as int) as via_item_key, shift
from latent_terms
