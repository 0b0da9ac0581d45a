-- One row per item and level. At first a class treats all items alike.
with odds as (
    select level, each_k(first_odds(rating, leaning(k, $width)) as odds_k) from rating_levels
),

shares as (
    select level, each_k(odds_k / sum(odds_k) over () as chance_k) from odds
)

select item_profiles.item_key, shares.*
from item_profiles
cross join shares
