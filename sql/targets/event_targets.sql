-- One row per user who has taken anything, or is in `users`. `target` is as in `target_users`.
-- supplies: targets when $by_events
with everybody as (
    select user_id from aged_events where user_id is not null
    union
    select user_id from users where user_id is not null
)

select user_id as target, user_id from everybody where not $in_batch
union all
select cast(row_number() over (order by bytewise(user_id)) as int) as target, user_id from everybody where $in_batch
