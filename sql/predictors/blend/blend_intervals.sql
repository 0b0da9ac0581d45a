-- One row per pair: the prediction with its 80% interval.
-- supplies: intervals when $predictor = 'blend'
with margins as (
    select
        target,
        item_key,
        item_id,
        prediction,
        $base_margin * base
            + $user_scatter_margin * user_scatter
            + $item_scatter_margin * item_scatter
            + $disagreement_margin * disagreement
            + $thin_evidence_margin * thin_evidence
            + $light_user_margin * light_user as margin,
        support,
        basis,
        rating
    from blend_uncertainties
)

select
    target,
    item_key,
    item_id,
    prediction,
    margin,
    greatest(prediction - margin, $low) as low,
    least(prediction + margin, $high) as high,
    support,
    basis,
    rating
from margins
