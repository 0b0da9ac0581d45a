-- One row per item that stands for a new one in `alike_links`.
select distinct twin_key as item_key
from item_words
where item_key in (select item_key from new_items)
