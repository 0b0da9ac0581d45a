-- `items_to_ignore`, as of the fit.
-- stored as: ignored_items
select item_text
from items_to_ignore
