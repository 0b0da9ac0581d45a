-- One row per held-out rating with evidence. Least squares of x on the terms gives their weights.
select terms.rated_alike, terms.same_raters, terms.ease, terms.peers, terms.factors, held_out_pairs.x
from held_out_pairs
join blend_terms as terms on terms.target = held_out_pairs.target and terms.item_key = held_out_pairs.item_key
