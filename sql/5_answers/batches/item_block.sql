-- The wanted pairs of one block of items.
select asker, item_key
from whole
where item_key between :block_first and :block_last
order by item_key
