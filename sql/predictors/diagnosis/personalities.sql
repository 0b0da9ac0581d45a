-- One row per target and user with an item in common: the log-odds that the target is that user, reporting their
-- ratings through Gaussian noise. A rating that the other lacks could be any level, and so changes no odds.
-- input: pool
with others as (
    select subject, feature, x as rating from pool(side => 'user')
),

-- The noise's density is scaled to average 1 over the levels.
scales as (
    select used.rating, ln(avg(exp(greatest(-power((levels.rating - used.rating) / $noise, 2) / 2, -300)))) as log_scale
    from (select distinct rating from others) as used
    cross join rating_levels as levels
    group by used.rating
)

select
    target_ratings.target,
    others.subject as other,
    sum(-power((target_ratings.rating - others.rating) / $noise, 2) / 2 - scales.log_scale) as log_odds
from target_ratings
join others on others.feature = target_ratings.item_key
join scales on scales.rating = others.rating
group by target_ratings.target, others.subject
