-- One row per ordered pair of items with a rater in common: the cosine of who rated them.
select
    products.owner,
    products.other,
    products.overlap / sqrt(cast(one.n as double) * another.n) as similarity,
    products.overlap
from products
join item_tallies as one on one.item_key = products.owner
join item_tallies as another on another.item_key = products.other
