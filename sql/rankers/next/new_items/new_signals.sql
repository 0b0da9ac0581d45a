-- `item_signals` for the new items, each of which is like one that nobody has taken.
with least_taken as (
    select min(trending_share) as trending_share, min(rising_share) as rising_share, avg(item_repeats) as item_repeats,
        avg(item_gap) as item_gap, min(log_end) as log_end
    from item_signals
)

select
    item_key, 0 as popular, 0 as trending, 0 as rising, trending_share, rising_share, 0 as adopted, 0 as newcomers,
    0 as item_days, item_repeats, item_gap, false as is_head, log_end
from new_items
cross join least_taken
