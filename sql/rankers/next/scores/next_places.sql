-- `next_sums`, with how each stands among the target's candidates. The best 50 by the sum are shortlisted.
with placed as (
    select *, is_on_the_shortlist() as is_shortlisted
    from next_sums
    window one_target as (partition by target)
)

select *, levels_of_the_list(), count(*) over one_target as pairs
from placed
window one_target as (partition by target)
