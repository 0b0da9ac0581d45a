-- One row per pair that may be recommended: the user's affinity for the item, times the chance that
-- they like it. A trace of popularity, under 1e-9, orders the items for which there is no affinity.
with chances as (
    select
        asker,
        item_key,
        item_id,
        prediction,
        basis,
        item_ratings,
        case
            when :deviation = 0 then 1
            else 1 / (1 + exp(least(greatest(-2.2 * (prediction - :even_odds) / :unit, -300), 300)))
        end as chance
    from estimates
    -- PostgreSQL expects few rows from a bare IS NULL, and would then join them by nested loops.
    where case when rating is null then true else :include_rated end
)

select
    chances.asker,
    chances.item_key,
    chances.item_id,
    chances.chance * (
        coalesce(affinities.affinity, 0) + 1e-9 * ln(1 + cast(chances.item_ratings as double)) / ln(1 + :ratings)
    ) as score,
    chances.chance,
    chances.prediction,
    chances.basis
from chances
left join affinities on affinities.asker = chances.asker and affinities.item_key = chances.item_key
