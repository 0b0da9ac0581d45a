-- One row per fifth of the hidden ratings, by how many ratings their user, or item, had in training.
with sized as (
    select errors.error, errors.inside, coalesce(subjects.n, 0) as n
    from errors
    left join subject_sizes as subjects on cast(subjects.id as string)
        = case $side when 'user' then cast(errors.user_id as string) else cast(errors.item_id as string) end
),

by_size as (
    select n, count(*) as ratings, sum(error * error) as squares, sum(cast(inside as double)) as inside
    from sized
    group by n
),

placed as (
    select *, least(floor(5 * cast(sum(ratings) over (order by n) - ratings as double) / greatest(sum(ratings) over () - 1, 1)), 4) as fifth
    from by_size
)

select min(n) as fewest, max(n) as most, sqrt(sum(squares) / sum(ratings)) as rmse, sum(inside) / sum(ratings) as inside
from placed
group by fifth
order by fifth
