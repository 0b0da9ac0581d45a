-- One row per ordered pair with a co-rating: their measure, times one of the adjustments that EBCR is compared with.
-- supplies: knn_similarities otherwise
select
    owner,
    other,
    measure * case $adjust
        when 'none' then 1
        when 'significance' then least(n, $threshold) / $threshold
        when 'shrink' then n / (n + $shrinkage)
        when 'ratio' then concordant / n
        when 'laplace' then shrunk_ratio(concordant, n, $pseudocount, $pseudocount)
    end as similarity,
    n as overlap
from co_rating_measures
