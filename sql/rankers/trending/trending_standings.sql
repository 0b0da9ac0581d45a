-- One row per item: its events, halved for every fiftieth of the log's span.
-- supplies: standings when $ranker = 'trending'
select item_key, item_id, just_now as standing
from catalogue
