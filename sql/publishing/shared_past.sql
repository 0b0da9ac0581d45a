-- One row: how many of the items that some users had in the live fit are still in their data, and how many could be,
-- given how much of their past is left. A window that rolls on leaves the two equal. Scrambled ids do not.
-- input: expected_sizes, fitted_ratings, histories, sampled_keys
with sightings as (
    select user_id, item_id, 1 as is_fitted, 0 as is_logged, 0 as is_past
    from fitted_ratings
    where user_key in (select user_key from sampled_keys)
    union all
    select user_id, item_id, 0, 1, 0 from interactions
    union all
    select user_id, item_id, 0, 0, 1
    from histories
    where user_id in (select user_id from sampled_keys) and occurred_at < (select recent_since from expected_sizes)
),

pairs as (
    select user_id, max(is_fitted) as is_fitted, max(is_logged) as is_logged, max(is_past) as is_past
    from sightings
    group by user_id, item_id
),

per_user as (
    select sum(is_fitted * is_logged) as shared, least(sum(is_fitted), sum(is_past)) as possible
    from pairs
    group by user_id
)

select count(*) as users, sum(least(shared, possible)) as shared, sum(possible) as possible
from per_user
where possible > 0
