-- One row per user whose ratings changed: their key, which for a newcomer is past all fitted ones.
with changed as (
    select distinct user_id
    from changed_ratings
),

last_key as (
    select greatest(coalesce(max(user_key), 0), :users) as user_key
    from user_profiles
),

keyed as (
    select
        changed.user_id,
        coalesce(
            user_profiles.user_key,
            last_key.user_key + row_number() over (order by bytewise(changed.user_id))
        ) as user_key
    from changed
    cross join last_key
    left join user_profiles on user_profiles.user_id = changed.user_id
)

select user_id, cast(user_key as int) as user_key, cast(user_key as int) as subject
from keyed
