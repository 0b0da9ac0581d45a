-- One row per ordered pair with a feature in common: their overlap and inner product.
select
    targets.owner,
    pool.subject as other,
    count(*) as overlap,
    sum(targets.x * pool.x) as xy
from targets
join pool on pool.feature = targets.feature
where pool.subject <> targets.subject
group by pool.subject, targets.owner  -- In this order, a tile's sums for one other lie side by side.
