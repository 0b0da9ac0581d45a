-- One row per target and item that they took, weighted three ways, each of which adds up to 1 for a target:
-- towards their last occasion, towards their recent ones, and all alike. Reading the data here is what makes a
-- new row count at once.
-- input: histories
with occasions as (
    select
        user_id, item_id, age, max(weight) as weight, max(is_goal) as is_goal, min(is_citable) as is_citable, min(verb) as verb,
        epoch_of(max(occurred_at)) as moment
    from histories
    group by user_id, item_id, age
),

weighted as (
    select
        targets.target,
        catalogue.item_key,
        count(*) as times,
        sum(power(cast(0.9 as double), least(age, 600))) as faded_times,
        min(age) as age,
        max(age) as first_age,
        max(moment) as last_at,
        count(case when is_goal = 1 then moment end) as goals,
        min(case when is_goal = 1 then moment end) as first_goal_at,
        max(case when is_goal = 1 then moment end) as last_goal_at,
        max(is_goal) as has_had,
        min(is_citable) as is_citable,
        min(verb) as verb,
        sum(weight * power(cast(0.25 as double), least(age, 100))) as of_last,
        sum(weight * power(cast(0.5 as double), cast(least(age, 600) as double) / 3)) as of_recent,
        sum(weight) as of_all
    from occasions
    join targets on targets.user_id = occasions.user_id
    join catalogue on catalogue.item_id = occasions.item_id
    group by targets.target, catalogue.item_key
)

select
    target, item_key, times, faded_times, age, first_age, last_at, goals, first_goal_at, last_goal_at, has_had, is_citable, verb,
    of_last / sum(of_last) over (partition by target) as of_last,
    of_recent / sum(of_recent) over (partition by target) as of_recent,
    of_all / sum(of_all) over (partition by target) as of_all
from weighted
