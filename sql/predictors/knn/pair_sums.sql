-- One row per ordered pair with a co-rating: everything that the similarities and adjustments need.
-- The settings are constants here, so the engine drops the sums that they leave unused.
-- input: pool
select
    own_vectors.owner,
    pool.subject as other,
    count(*) as n,
    count_if(own_vectors.taste = pool.taste) as concordant,
    sum(own_vectors.x) as x_sum,
    sum(pool.x) as y_sum,
    sum(own_vectors.x * own_vectors.x) as xx,
    sum(pool.x * pool.x) as yy,
    sum(own_vectors.x * pool.x) as xy
from own_vectors
join pool on pool.feature = own_vectors.feature
where pool.subject <> own_vectors.subject
-- In this order, the sums that one rating adds to lie side by side in a tile.
group by pool.subject, own_vectors.owner
