-- `item_signals`, and a row for each new item, which is like one that nobody has taken.
-- stored as: item_signals
with least_taken as (
    select min(trending_share) as trending_share, min(rising_share) as rising_share, avg(item_repeats) as item_repeats,
        avg(item_gap) as item_gap, min(log_end) as log_end
    from item_signals
)

select * from item_signals
union all
select item_key, 0, 0, 0, trending_share, rising_share, 0, 0, 0, item_repeats, item_gap, false, log_end
from catalogue
cross join least_taken
where item_key > (select max(item_key) from item_signals)
