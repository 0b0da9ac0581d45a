-- One row per overlap and count of equal tastes: how many unordered pairs show it.
select n, concordant, count(*) as pairs
from pair_sums
group by n, concordant
