-- One row per item: its standing before anything is known of the user. Under `next`, that is e to the sum of
-- its own signals' parts.
select item_key, item_id, exp(popular_part(n) + trending_part(lately) + rising_part(just_now)) as prior
from catalogue
where $ranker = 'next'
union all
select item_key, item_id, case $ranker when 'trending' then just_now else cast(n as double) end as prior
from catalogue
where $ranker <> 'next'
