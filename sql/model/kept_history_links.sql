-- `history_links`, as the stored `links` hold them. A refresh merges them with `alike_links` that know the new items.
select via_item_key, item_key, together, follows, near
from links
where together + near > 0
