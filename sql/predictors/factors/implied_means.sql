-- One row per subject: z, which moves its prior by what it rated, whatever the ratings were.
select own.subject, each_k(coalesce(z_k, 0) as z_k)
from own_factors as own
left join (
    select rated.subject, each_k(sum(y_k) / sqrt(count(*)) as z_k)
    from sided_ratings as rated
    join implicit_weights on implicit_weights.feature = rated.feature
    group by rated.subject
) as implied on implied.subject = own.subject
where $with_implicit
union all
select subject, each_k(0 as z_k) from own_factors where not $with_implicit
