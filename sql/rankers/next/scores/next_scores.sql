-- One row per pair that may be recommended. The score is the chance that the target takes the item.
--   1. The trees correct the shortlist. With no trees, $trees is NULL.
--   2. The other items follow by their sums.
--   3. The calibration is a logistic regression on that result and on the target. Its two slopes are positive, so it keeps
--      the order. A target with no history has a visitor's log-odds.
-- supplies: item_scores when $ranker = 'next'
with corrected as (
    select
        target, item_key, has_had, is_candidate, is_shortlisted, total, cutoff,
        once(case when is_shortlisted then total - cutoff + $trees end) as lead_over_cutoff,
        abs(total - standing) > 1e-12 as is_personal,
        knee_of_the_target() as knee,
        visitors_odds() as as_a_visitor,
        visitor_part(in_a_segment) as by_membership,
        sum_attribute(part(sort_k)) as by_sorts,
        sum_attribute(part(segment_k)) as by_segments
    from next_signals
),

results as (
    select *, result_of_the_stages() as result
    from corrected
    cross join (select bounds_of_the_rest() from item_signals) as best_of_the_rest
)

select
    results.target,
    results.item_key,
    catalogue.item_id,
    calibrated() as score,
    cast(null as double) as prediction,
    case when is_personal then 'neighbours' else 'baseline' end as basis,
    -- The rest is for `reasons`.
    knee is null as is_visitor,
    as_a_visitor,
    total,
    by_sorts,
    by_segments,
    case when is_shortlisted then result - total else 0 end as by_trees
from results
join catalogue on catalogue.item_key = results.item_key
where $offers_repeats or has_had = 0
