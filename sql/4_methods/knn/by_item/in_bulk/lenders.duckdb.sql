-- `own_ratings` by asker. A pair's candidates then arrive together, while its heaps are in the
-- processor's cache.
select asker, item_key, x
from own_ratings
order by asker, item_key
