-- `pool` by item. A pair's candidates then arrive together, while its heaps are in the processor's cache.
select subject, feature, x
from pool
order by feature, subject
