-- One row per item, level and class of items: the rest of the E step, which divides `level_counts` among those classes.
-- input: item_mixtures, block_chances
select
    counts.item_key,
    counts.level,
    item_mixtures.item_class,
    each_k(count_k * item_mixtures.share * block_chances.chance_k / counts.chance_k as count_k)
from level_counts as counts
join item_mixtures on item_mixtures.item_key = counts.item_key
join block_chances on block_chances.item_class = item_mixtures.item_class and block_chances.level = counts.level
where counts.log_likelihood is not null
