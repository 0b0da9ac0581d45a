-- One row per item and each of the 100 whose words are most like its own; of equals, the more popular.
-- stored as: alike_links
-- indexed by: via_item_key
select via_item_key, item_key, weight
from strongest(link_weights => word_cosines, keep => 100)
order by via_item_key
