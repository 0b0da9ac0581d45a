-- A heap finds each target's shortlist, so that nothing is sorted. The other items go on only where they are named, or
-- where a target's list may need them.
-- faster form of: next_places when $in_batch
with summed as materialized (
    select * from next_sums
),

levels as (
    select
        target,
        nth_largest(case when competes then log_key(total, item_key) end, shortlist()) as last_key,
        coalesce(nth_largest(case when competes then total end, shortlist()), 0) as cutoff,
        coalesce(ln(sum(case when competes then exp(bounded(total)) end)), 0) as mass,
        count(*) as pairs
    from summed
    group by target
)

select summed.*, competes and log_key(total, item_key) >= last_key as is_shortlisted, cutoff, mass, pairs
from summed
join levels on levels.target = summed.target
where is_shortlisted or is_wanted or $is_sample
