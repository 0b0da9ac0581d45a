-- The ratings that knn may pool, in an order that brings a pair's candidates together while its heaps are in
-- the processor's cache. The popular items go first, so that no thread is left with a long run at the end.
-- input: pool
select *
from (
    select subject, feature, x, count(*) over (partition by feature) as urgency
    from pool(side => 'user')
    where $orientation = 'user'
    union all
    select item_key as subject, target as feature, x, 0 as urgency
    from target_ratings
    where $orientation = 'item'
) as either
order by urgency desc, feature, subject
