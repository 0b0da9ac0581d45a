-- One row per item: why it is listed.
-- supplies: uncited_reasons when $ranker = 'trending'
select item_key, case when are_many(n) then 'Trending now' else 'Suggested for you' end as reason
from catalogue
