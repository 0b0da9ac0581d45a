-- One row per ordered pair with a co-rating. EBCR multiplies their measure by the share of co-ratings whose tastes
-- agree, shrunk towards the Beta prior that was fitted to `prior_sample`.
-- supplies: knn_similarities when $adjust = 'ebcr'
select owner, other, measure * shrunk_ratio(concordant, n, $alpha, $beta) as similarity, n as overlap
from co_rating_measures
