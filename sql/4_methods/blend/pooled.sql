-- One row per pair with evidence: the terms, mixed by the weights that the held-out ratings chose.
select
    asker,
    item_key,
    :taste_weight * taste + :audience_weight * audience + :ease_weight * ease + :peers_weight * peers as lift,
    support,
    disagreement
from terms
