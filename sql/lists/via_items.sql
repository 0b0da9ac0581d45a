-- One row per item whose links are wanted.
select item_key
from listable_items
