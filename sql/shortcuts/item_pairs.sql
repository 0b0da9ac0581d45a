-- `products` of items, each pair once.
select owner, other, cast(overlap as int) as overlap, xy
from products(side => 'item', owner => 'key in the pool')
where owner < other
