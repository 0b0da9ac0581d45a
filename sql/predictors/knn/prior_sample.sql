-- The histogram, with its blocks added up. Maximum likelihood on it gives EBCR's $alpha and $beta.
select n, concordant, sum(pairs) as pairs
from concordance_histogram
group by n, concordant
order by n, concordant
