-- One row per fifth of the hidden ratings, by how many ratings their user, or item, had in training.
with sized as (
    select errors.error, errors.inside, coalesce(subjects.n, 0) as n
    from errors
    left join subject_sizes as subjects on cast(subjects.id as string)
        = case $side when 'user' then cast(errors.user_id as string) else cast(errors.item_id as string) end
),

placed as (
    select error, inside, n, least(floor(5 * percent_rank() over (order by n)), 4) as fifth
    from sized
)

select min(n) as fewest, max(n) as most, sqrt(avg(error * error)) as rmse, avg(cast(inside as double)) as inside
from placed
group by fifth
order by fifth
