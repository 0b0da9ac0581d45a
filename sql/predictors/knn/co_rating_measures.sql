-- One row per ordered pair with a co-rating: their $similarity over the co-ratings, or 0 where it is undefined.
with measures as (
    select
        owner,
        other,
        n,
        cast(concordant as double) as concordant,
        -- The thresholds tell a side that is zero, or constant, from rounding error.
        case when xx > 1e-18 and yy > 1e-18 then xy / sqrt(xx * yy) end as cosine,
        1 / (1 + (xx + yy - 2 * xy) / n) as msd,
        case
            when xx - x_sum * x_sum / n > 1e-11 * xx + 1e-18 and yy - y_sum * y_sum / n > 1e-11 * yy + 1e-18
                then (xy - x_sum * y_sum / n) / sqrt((xx - x_sum * x_sum / n) * (yy - y_sum * y_sum / n))
        end as pearson
    from pair_sums
)

select
    owner,
    other,
    coalesce(
        case $similarity
            when 'cosine' then cosine
            when 'msd' then msd
            when 'pearson' then pearson
            when 'norm-pearson' then (pearson + 1) / 2
        end,
        0
    ) as measure,
    concordant,
    n
from measures
