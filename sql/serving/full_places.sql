-- `called_places`, or no rows if they might be wrong. The first part of a ranking gives the right list if it fills it, and if
-- no --boost could raise a later item into it.
-- supplies: shown_places when $must_be_full
with rivals as (
    select cast(0 as double) as score from called_places where not $has_boost
    union all
    select (select min(score) from called_scores) * max(boost) * (1 + 1e-9) as score from passing_rows where $has_boost
)

select *
from called_places
where (select count(*) from called_places where score >= (select max(score) from rivals)) = $n
limit greatest($n, 0)  -- The planner then expects few rows.
