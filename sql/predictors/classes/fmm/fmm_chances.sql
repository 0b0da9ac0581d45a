-- One row per item and level. In the flexible mixture model an item too is a mixture of classes, and only the
-- block where two classes meet has chances of its own.
-- input: item_mixtures, block_chances
select item_mixtures.item_key, block_chances.level, each_k(sum(item_mixtures.share * chance_k) as chance_k)
from item_mixtures
join block_chances on block_chances.item_class = item_mixtures.item_class
group by item_mixtures.item_key, block_chances.level
