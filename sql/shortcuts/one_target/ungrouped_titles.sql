-- An index can find these. `live_list` makes one row again of an item that stands twice.
-- faster form of: titles when $for_one
select joinable(item_id) as joined_id, title
from items
