-- One row per entry above the diagonal of EASE's matrix: how many users rated both items.
select one.popularity_rank - 1 as row_index, another.popularity_rank - 1 as column_index, products.overlap
from products(side => 'item', owner => 'key')
join item_tallies as one on one.item_key = products.owner
join item_tallies as another on another.item_key = products.other
where one.popularity_rank < another.popularity_rank and another.popularity_rank <= $ease_items
