-- One row per pair: the signs that a prediction may be far off, all in the ratings' units.
select
    target,
    item_key,
    item_id,
    prediction,
    $unit as base,
    user_scatter,
    item_scatter,
    coalesce(disagreement, $unit) as disagreement,
    $unit / sqrt(1 + support) as thin_evidence,
    $unit / sqrt(user_ratings) as light_user,
    support,
    basis,
    rating
from estimates
