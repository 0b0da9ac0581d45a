-- One row per overlap and count of equal tastes: how many unordered pairs show it.
-- Past the block, every pair is in order. Saying so spares most tiles a check of each co-rating.
select n, concordant, count(*) as pairs
from pair_sums
where other > :block_last or owner < other
group by n, concordant
