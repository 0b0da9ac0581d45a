-- One row per ordered pair with a feature in common: their overlap and inner product.
-- input: pool
select
    own_vectors.owner,
    pool.subject as other,
    count(*) as overlap,
    sum(own_vectors.x * pool.x) as xy
from own_vectors
join pool on pool.feature = own_vectors.feature
where pool.subject <> own_vectors.subject
-- In this order, the sums that one rating adds to lie side by side in a tile.
group by pool.subject, own_vectors.owner
