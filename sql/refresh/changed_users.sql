-- One row per user whose ratings or events were added, changed or deleted since the model last saw them, with
-- their key. A newcomer's is past all the fitted ones.
-- input: changed_rows
with changed as (
    select user_id, sum(ratings) as changed_ratings from changed_rows group by user_id
),

last_key as (
    select greatest(coalesce(max(user_key), 0), $users) as user_key
    from user_keys
)

select
    changed.user_id,
    cast(coalesce(
        user_keys.user_key, last_key.user_key + row_number() over (order by bytewise(changed.user_id))
    ) as int) as user_key,
    changed.changed_ratings
from changed
cross join last_key
left join user_keys on user_keys.user_id = changed.user_id
