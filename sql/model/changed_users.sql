-- One row per user whose ratings or events were added, changed or deleted since the model last saw them, with
-- their key. A newcomer's is past all the fitted ones.
with changes as (
    select coalesce(live.user_id, seen.user_id) as user_id, 1 as ratings
    from feedback as live
    full join normalised_ratings as seen on seen.user_id = live.user_id and seen.item_id = live.item_id
    where $predictor <> 'none' and live.rating is distinct from seen.rating
    union all
    select coalesce(live.user_id, seen.user_id) as user_id, 0 as ratings
    from live_versions as live
    full join user_versions as seen on seen.user_id = live.user_id
    where $reads_events and live.version is distinct from seen.version
),

changed as (
    select user_id, sum(ratings) as changed_ratings from changes group by user_id
),

last_key as (
    select greatest(coalesce(max(user_key), 0), $users) as user_key
    from user_profiles
)

select
    changed.user_id,
    cast(coalesce(
        user_profiles.user_key, last_key.user_key + row_number() over (order by bytewise(changed.user_id))
    ) as int) as user_key,
    changed.changed_ratings
from changed
cross join last_key
left join user_profiles on user_profiles.user_id = changed.user_id
