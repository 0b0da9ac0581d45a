-- One row per user who is being forgotten, as `sqlrec_forgotten` holds them. Their latest time counts if it is past
-- the present, as that of a shop east of Greenwich may be.
-- input: requests, logged_users
with times as (
    select cast(user_id as string) as user_text, utc_now() as moment from requests
    union all
    select cast(user_id as string), rated_at from ratings where user_id in (select user_id from logged_users)
    union all
    select cast(user_id as string), occurred_at from events where user_id in (select user_id from logged_users)
)

select hash_of(user_text) as user_hash, max(moment) as forgotten_at
from times
group by user_text
