-- One row per rating, event or user that may be kept: all but what a user did up to the time when they were forgotten.
-- A row with no time counts as old.
-- input: logged, forgotten
select *
from logged
where not exists (
    select 1
    from forgotten
    where user_hash = hash_of(cast(logged.user_id as string)) and coalesce($logged_at <= forgotten_at, true)
)
