-- One row per pair and rating that might be pooled for it: the user's own, of similar items.
select
    own_ratings.asker,
    item_links.other as item_key,
    item_links.subject as neighbour,
    item_links.similarity,
    merit(item_links.similarity, item_links.subject) as merit,
    own_ratings.x
from own_ratings
join item_links on item_links.subject = own_ratings.item_key
join wanted on wanted.asker = own_ratings.asker and wanted.item_key = item_links.other
