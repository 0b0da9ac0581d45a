-- One row per block: the first of a run of subjects that make about $block_rows pairs between them.
-- input: pool
with crowds as (
    select feature, count(*) as n
    from pool
    group by feature
),

costs as (
    select vectors.subject, least(sum(crowds.n), (select count(distinct subject) from pool)) as pairs
    from own_vectors as vectors
    join crowds on crowds.feature = vectors.feature
    group by vectors.subject
),

running as (
    select subject, sum(pairs) over (order by subject) as pairs_so_far
    from costs
)

select min(subject) as block_first
from running
group by floor(pairs_so_far / $block_rows)
order by block_first
