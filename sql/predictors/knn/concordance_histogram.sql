-- One row per overlap and count of equal tastes: how many pairs show it.
select n, concordant, count(*) as pairs
from pair_sums(side => $orientation, owner => 'key in the pool')
where owner < other
group by n, concordant
