-- One row per class of items and level: the chance that each class of users gives it, by both their leanings.
with odds as (
    select item_class, level, each_k(first_odds(rating, leaning(k, $width) + leaning(item_class, $item_classes)) as odds_k)
    from item_classes
    cross join rating_levels
)

select item_class, level, each_k(odds_k / sum(odds_k) over (partition by item_class) as chance_k)
from odds
