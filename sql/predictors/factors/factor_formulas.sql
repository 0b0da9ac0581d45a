-- A vector has $width columns: the $factors factors, then the user's bias, then the item's. Each bias meets a
-- constant 1 on the other side, so that a rating, in deviations from the mean, is a plain inner product.

-- Whether this side fits column k, rather than holding the constant there.
create macro is_fitted() as (k <= $factors or k = $factors + case $side when 'user' then 1 else 2 end);

-- A factor that the ratings do not need dwindles towards 0, and PostgreSQL raises an error on underflow.
create macro flushed(number) as case when abs(number) > 1e-30 then number else 0 end;

-- How far the factors' prediction lies from the baseline, as it stood when the vectors were fitted.
create macro factor_shift(one, another) as ($unit * sum_k(one.v_k * another.v_k) - one.baseline_bias - another.baseline_bias);
