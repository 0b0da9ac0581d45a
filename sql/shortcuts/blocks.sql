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
    where not $is_summed
    group by vectors.subject
    union all
    select owner as subject, count(*) as pairs from products where $is_summed group by owner
),

running as (
    select subject, sum(pairs) over (order by subject) as pairs_so_far
    from (
        -- Where each pair is taken once, a subject meets only the share of the others that follow it.
        select subject, pairs * case when $unordered then 1.05 - percent_rank() over (order by subject) else 1 end as pairs
        from costs
    ) as met
)

select min(subject) as block_first
from running
group by floor(pairs_so_far / $block_rows)
order by block_first
