-- One row per level: its mean rating, and the range of values, later ones too, that are nearer to it than to another.
-- stored as: rating_levels
with levels as (
    select level, sum(rating * n) / sum(n) as rating, min(rating) as least_value, max(rating) as greatest_value
    from levels_of_values
    group by level
)

select
    level,
    rating,
    coalesce((least_value + lag(greatest_value) over (order by level)) / 2, -1e300) as at_least,
    coalesce((greatest_value + lead(least_value) over (order by level)) / 2, 1e300) as under
from levels
