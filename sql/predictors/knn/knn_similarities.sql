-- One row per ordered pair with a co-rating: the similarity over co-ratings, times its adjustment.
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
            when xx - x * x / n > 1e-11 * xx + 1e-18 and yy - y * y / n > 1e-11 * yy + 1e-18
                then (xy - x * y / n) / sqrt((xx - x * x / n) * (yy - y * y / n))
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
    ) * case $adjust
        when 'none' then 1
        when 'significance' then least(n, $threshold) / $threshold
        when 'shrink' then n / (n + $shrinkage)
        when 'ratio' then concordant / n
        when 'laplace' then shrunk_ratio(concordant, n, $pseudocount, $pseudocount)
        when 'ebcr' then shrunk_ratio(concordant, n, $alpha, $beta)
    end as similarity,
    n as overlap
from measures
