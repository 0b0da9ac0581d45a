-- One row per stored link between items.
select subject, other, similarity, overlap
from item_links
