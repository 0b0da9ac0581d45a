-- The blocks' histograms, added up.
select n, concordant, sum(pairs) as pairs
from concordance_histogram
group by n, concordant
order by n, concordant
