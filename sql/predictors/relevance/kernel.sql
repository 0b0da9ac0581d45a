-- One row per link inside the window, with cost = -ln K(d / h). Weights stay logarithms until they
-- are normalised, because Euclidean distances would underflow.
with scaled as (
    select subject, other, d2 / $bandwidth2 as t2
    from distances
)

select
    subject,
    other,
    case $window_shape
        when 'gaussian' then t2 / 2
        when 'epanechnikov' then -ln(greatest(1 - t2 / 5, 1e-300))
        when 'biweight' then -2 * ln(greatest(1 - t2, 1e-300))
        when 'triangular' then -ln(greatest(1 - sqrt(t2), 1e-300))
        when 'rectangular' then 0 * t2
    end as cost
from scaled
where $window_shape = 'gaussian' or t2 < (1 - 1e-12) * case $window_shape when 'epanechnikov' then 5 else 1 end
