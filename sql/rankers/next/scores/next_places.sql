-- `next_sums`, with how each stands among the target's candidates. The best 50 by the sum are shortlisted.
with placed as (
    select *, is_on_the_shortlist(target) as is_shortlisted
    from next_sums
)

select *, levels_of_the_list(target), count(*) over (partition by target) as pairs
from placed
