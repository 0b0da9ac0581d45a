-- One row per interaction, with its part: `training`, `test`, or `live`, which a fit does not see but a list does.
-- Only `after` keeps those that show no interest, such as returns. The others cut what is left once they are netted.
--   after:  the test part runs from $cut to $until, in epoch seconds. An event with no time counts as old.
--   last:   it is a user's last occasion with a goal in it, and $live_occasions before that are live. Only the
--           $most_users who were active last give theirs.
--   random: it is a fifth of the items of so many users, where occasions cannot be told apart or are too few.
with last_goals as (
    select user_id, min(case when is_goal = 1 then age end) as age, max(age) as oldest, max(occasion_time) as active_at
    from taken_interactions
    where user_id is not null
    group by user_id
),

tested as (
    select user_id, age
    from last_goals
    where oldest > age
    order by active_at desc nulls last, draw(concat($salt, user_id))
    limit $most_users
),

drawn_users as (
    select user_id from last_goals order by draw(concat($salt, user_id)) limit $most_users
),

drawn as (
    select
        user_id,
        item_id,
        count(*) over (partition by user_id) as owned,
        row_number() over (partition by user_id order by draw(concat($salt, user_id, ':', item_id))) as turn
    from (select distinct user_id, item_id from taken_interactions where user_id in (select user_id from drawn_users)) as pairs
)

select
    user_id, item_id, occurred_at, kind, quantity, basket_id, rating,
    case when epoch_of(occurred_at) >= $cut then 'test' else 'training' end as part
from interactions
where $split = 'after' and coalesce(epoch_of(occurred_at) < $until, true)
union all
select
    aged.user_id, item_id, occurred_at, kind, quantity, basket_id, rating,
    case
        when aged.age <= tested.age then 'test'
        when aged.age <= tested.age + $live_occasions then 'live'
        else 'training'
    end as part
from taken_interactions as aged
left join tested on tested.user_id = aged.user_id
where $split = 'last'
union all
select
    aged.user_id, aged.item_id, occurred_at, kind, quantity, basket_id, rating,
    case when owned > 1 and 5 * (turn - 1) < owned then 'test' else 'training' end as part
from taken_interactions as aged
left join drawn on drawn.user_id = aged.user_id and drawn.item_id = aged.item_id
where $split = 'random'
