-- `next_sums`, with how each stands among the target's candidates. The best 50 by the sum are shortlisted, and the `cutoff`
-- is the last of those. The `mass` is the logarithm of a softmax's divisor.
with placed as (
    select
        *,
        competes and row_number() over (partition by target order by competes desc, log_key(total, item_key) desc) <= shortlist()
            as is_shortlisted
    from next_sums
)

select
    *,
    coalesce(min(case when is_shortlisted then total end) over one_target, 0) as cutoff,
    coalesce(ln(sum(case when competes then exp(bounded(total)) end) over one_target), 0) as mass,
    count(*) over one_target as pairs
from placed
window one_target as (partition by target)
