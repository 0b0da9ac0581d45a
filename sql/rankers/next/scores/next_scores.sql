-- One row per pair that may be recommended. The score is the chance that the target takes the item.
--   1. The trees correct the shortlist. A smooth max(0, lead) keeps it above the cutoff, in their order. With no trees,
--      $trees is NULL.
--   2. The other items follow by their sums, and those that are no candidates stay below the cutoff.
--   3. The calibration is a logistic regression on that result and on the target. Its two slopes are positive, so it keeps
--      the order. A target with no history has a visitor's log-odds.
-- supplies: item_scores when $ranker = 'next'
with best_of_the_rest as (
    select
        coalesce(max(case when not is_head then standing_part() end), -1e3) as best_standing,
        coalesce(max(case when not is_head then visitor_standing() end), -1e3) as visitor_knee
    from item_signals
),

corrected as (
    select
        target, item_key, has_had, is_candidate, is_shortlisted, total, cutoff,
        once(case when is_shortlisted then total - cutoff + $trees end) as lead_over_cutoff,
        abs(total - standing) > 1e-12 as is_personal,
        fitted(calibration, intercept) + fitted(calibration, cutoff) * cutoff + fitted(calibration, mass) * mass
            + fitted(calibration, user_events) * user_events + fitted(calibration, user_occasions) * user_occasions
            + fitted(calibration, idle_days) * idle_days as knee,
        visitor_standing() + visitor_part(in_a_segment) + sum_attribute(visitor_part(segment_k)) as as_a_visitor,
        visitor_part(in_a_segment) as by_membership,
        sum_attribute(part(sort_k)) as by_sorts,
        sum_attribute(part(segment_k)) as by_segments
    from next_signals
),

results as (
    select
        *,
        case
            when lead_over_cutoff is not null then cutoff + (lead_over_cutoff + sqrt(lead_over_cutoff * lead_over_cutoff + 0.1)) / 2
            when is_candidate then total
            else least(total - greatest(best_standing - cutoff, 0), cutoff) - 1e-6
        end as result
    from corrected
    cross join best_of_the_rest
)

select
    results.target,
    results.item_key,
    catalogue.item_id,
    case
        when knee is null then chance_of(as_a_visitor, visitor_knee + by_membership)
        else chance_of(
            knee + (result - cutoff) * case when result > cutoff then fitted(calibration, above) else fitted(calibration, below) end,
            knee
        )
    end as score,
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
