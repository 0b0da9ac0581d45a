-- One row per pair that may be recommended: the user's affinity for the item, times the chance that
-- they like it. A trace of popularity, under 1e-9, orders the items for which there is no affinity.
with chances as (
    select
        asker,
        item_key,
        item_id,
        prediction,
        basis,
        affinity + 1e-9 * ln(1 + cast(item_ratings as double)) / ln(1 + :ratings) as appeal,
        case
            when :deviation = 0 then 1
            else 1 / (1 + exp(least(greatest(-2.2 * (prediction - :even_odds) / :unit, -300), 300)))
        end as chance
    from prospects
)

select asker, item_key, item_id, chance * appeal as score, chance, prediction, basis
from chances
