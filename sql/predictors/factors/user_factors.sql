-- One row per user and factor, in the ratings' units.
select
    user_id,
    factor,
    sqrt($unit) * sum_k(case when k = factor then v_k else 0 end) as value,
    $unit * sum_k(case when k = $factors + 1 then v_k else 0 end) as bias
from user_vectors
cross join factor_numbers
