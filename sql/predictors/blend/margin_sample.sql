-- One row per held-out rating. A non-negative regression of the error on the rest gives the margins, which
-- are then stretched until four in five errors fall inside them.
select
    signs.base,
    signs.user_scatter,
    signs.item_scatter,
    signs.disagreement,
    signs.thin_evidence,
    signs.light_user,
    abs(held_out_pairs.rating - signs.prediction) as error
from held_out_pairs
join blend_uncertainties as signs on signs.target = held_out_pairs.target and signs.item_key = held_out_pairs.item_key
