-- One row per item whose companions are wanted.
select basket_item_key, item_id, n
from basket_totals
