-- One row per item: its number of users.
-- supplies: standings when $ranker = 'popular'
select item_key, item_id, cast(n as double) as standing
from catalogue
