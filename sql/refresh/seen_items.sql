-- `item_states`, as the stored lists last saw them.
-- stored as: seen_items
select item_key, item_id, boost, categories, title
from item_states
