-- `products`, from `item_pairs` read both ways.
select owner, other, overlap, xy from item_pairs
union all
select other, owner, overlap, xy from item_pairs
