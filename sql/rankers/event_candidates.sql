-- One row per target and item: how far the target's history lifts it, and whether they have had it.
-- input: target_pairs
with reached as (
    select target, item_key, lift, 0 as has_had
    from link_lifts
    where $ranker = 'next'
    union all
    select target, item_key, case $ranker when 'again' then habit(times, age) else 0 end as lift, has_had
    from target_history
    union all
    select event_targets.target, catalogue.item_key, 0, 0
    from event_targets
    cross join catalogue
    where $ranker <> 'again' and $unlinked_items = 'all'
    union all
    select target, item_key, 0, 0
    from list_heads
    where $ranker <> 'again' and $unlinked_items = 'the first few'
    union all
    select target, item_key, 0, 0
    from target_pairs
    where $ranker <> 'again' and $unlinked_items = 'those asked'
)

select target, item_key, sum(lift) as lift, max(has_had) as has_had
from reached
group by target, item_key
