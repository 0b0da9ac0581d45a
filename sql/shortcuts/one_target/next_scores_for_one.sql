-- For one target, planning costs as much as running. So only the shortlist's rows are joined to all their signals.
-- Unless it $goes_deep, it gives only the first part of the ranking: what stands above all that is no candidate.
-- input: target_pairs?
-- faster form of: next_scores when $for_one
with for_the_trees as (
    select pairs.*, total - mass as softmax, habit_signals()
    from next_places_for_one as pairs
    left join habits as own using (item_key)
    where is_shortlisted
),

person as materialized (
    select min(user_events) as user_events, min(own_occasions) as user_occasions, min(idle_days) as idle_days from habits
),

levels as materialized (
    select min(cutoff) as cutoff, min(mass) as mass, min(in_a_segment) as in_a_segment from next_places_for_one
),

corrected as (
    select item_key, has_had, is_candidate, total, once(total - cutoff + walked_trees()) as lead_over_cutoff, visitors_odds() as as_a_visitor
    from for_the_trees
    cross join person
    union all
    select item_key, has_had, is_candidate, total, null, visitors_odds() from next_places_for_one where not is_shortlisted
    union all
    select item_key, 0, false, standing_part(), null, visitor_standing() + visitor_part(in_a_segment)
    from item_signals
    join target_pairs using (item_key)
    cross join levels
    where $goes_deep and item_key not in (select item_key from next_places_for_one)
),

results as (
    select *, result_of_the_stages() as result, visitor_part(in_a_segment) as by_membership
    from corrected
    cross join (select *, knee_of_the_target() as knee from levels cross join person cross join rest_bounds) as of_target
)

select 0 as target, results.item_key, catalogue.item_id, calibrated() as score, cast(null as double) as prediction, 'neighbours' as basis
from results
join catalogue on catalogue.item_key = results.item_key
where ($offers_repeats or has_had = 0)
    and ($goes_deep or case when knee is null then as_a_visitor > visitor_knee + by_membership else result >= cutoff end)
