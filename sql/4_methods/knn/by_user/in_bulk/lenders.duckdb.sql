-- `pool` by item. A pair's candidates then arrive together, while its heaps are in the processor's cache.
-- The popular items go first, so that no thread is left with a long run when the others are done.
select subject, feature, x
from pool
order by count(*) over (partition by feature) desc, feature, subject
