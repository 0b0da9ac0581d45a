-- `products` of items, each pair once. Of the pairs with too few raters to be linked, only EASE's are kept.
select owner, other, cast(overlap as int) as overlap, xy
from products(side => 'item', owner => 'key in the pool')
where owner < other
    and ($least_overlap = 1 or overlap >= $least_overlap or (
        owner in (select item_key from ease_items) and other in (select item_key from ease_items)
    ))
