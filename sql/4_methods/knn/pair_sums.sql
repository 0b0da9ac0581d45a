-- One row per ordered pair with a co-rating: everything that the similarities and adjustments need.
-- The settings are constants here, so the engine drops the sums that they leave unused.
select
    targets.owner,
    pool.subject as other,
    count(*) as n,
    count_if(targets.taste = pool.taste) as concordant,
    sum(targets.x) as x,
    sum(pool.x) as y,
    sum(targets.x * targets.x) as xx,
    sum(pool.x * pool.x) as yy,
    sum(targets.x * pool.x) as xy
from targets
join pool on pool.feature = targets.feature
where pool.subject <> targets.subject
-- In this order, the sums that one rating adds to lie side by side in a tile.
group by pool.subject, targets.owner
