-- `walk_links`, as the stored `links` hold them.
select via_item_key, item_key, walk
from links
where walk > 0
