-- One row per ordered pair with a feature in common: their overlap and inner product.
select
    targets.owner,
    pool.subject as other,
    count(*) as overlap,
    sum(targets.x * pool.x) as xy
from targets
join pool on pool.feature = targets.feature
where pool.subject <> targets.subject
-- In this order, the sums that one rating adds to lie side by side in a tile.
group by pool.subject, targets.owner
