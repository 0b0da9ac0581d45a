-- One row per overlap and count of equal tastes: how many pairs show it, in a pass that takes each once.
select n, concordant, count(*) as pairs
from pair_sums
group by n, concordant
