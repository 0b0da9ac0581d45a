-- One row per user whom the driver learns from: up to $most_users who have held-out items. Where a time is held out, there are
-- also a third as many who took nothing in it, since a chance must allow for them. Each stands for those who were not drawn.
with known as (
    select seen.*, case when later.user_id is null then 0 else 1 end as came_back
    from (select user_id, max(occasion_time) as active_at from taken_interactions where user_id is not null group by user_id) as seen
    left join (select distinct user_id from held_out_items) as later on later.user_id = seen.user_id
),

drawn as (
    select
        user_id,
        came_back,
        case came_back when 1 then $most_users else floor($most_users / 3) end as most,
        ntile(2) over (partition by came_back order by active_at nulls first, draw(concat('fold:', user_id))) - 1 as fold,
        count(*) over (partition by came_back) as users,
        row_number() over (partition by came_back order by draw(concat('sampled:', user_id))) as turn
    from known
    where came_back = 1 or $split = 'after'
)

select user_id, came_back, fold, greatest(cast(users as double) / most, 1) as stands_for
from drawn
where turn <= most
