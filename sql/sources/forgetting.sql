-- One row per user who is being forgotten, as `sqlrec_forgotten` holds them. Their latest time counts if it is past
-- the present, as that of a shop east of Greenwich may be.
-- input: requests
with times as (
    select user_id, utc_now() as moment from requests
    union all
    select user_id, rated_at from ratings where user_id in (select user_id from requests)
    union all
    select user_id, occurred_at from events where user_id in (select user_id from requests)
)

select hash_of(cast(user_id as string)) as user_hash, max(moment) as forgotten_at
from times
group by user_id
