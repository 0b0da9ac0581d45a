-- One row per item and factor, in the ratings' units.
select
    item_id,
    factor,
    sqrt($unit) * sum_k(case when k = factor then v_k else 0 end) as value,
    $unit * sum_k(case when k = $factors + 2 then v_k else 0 end) as bias
from item_vectors
cross join factor_numbers
