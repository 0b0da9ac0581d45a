-- One row: what the taken events are like. A repeat is a goal event whose user had its item, in an event of the
-- same kind, at an earlier occasion.
with pairs as (
    select
        user_id,
        item_id,
        age,
        sum(is_goal) as goals,
        max(age) over (partition by user_id, item_id, kind) as first_age
    from taken_interactions
    where user_id is not null
    group by user_id, item_id, kind, age
),

per_user as (
    select
        count(distinct item_id) as items,
        max(age) as oldest,
        sum(case when age < first_age then goals else 0 end) as repeats,
        sum(goals) as goals
    from pairs
    group by user_id
),

of_users as (
    select
        count(*) as event_users,
        count_if(oldest > 0) as returning_users,
        count_if(items > longest_history()) as cut_histories,
        coalesce(cast(sum(repeats) as double) / nullif(sum(goals), 0), 0) as repeat_share
    from per_user
),

of_events as (
    select
        count(*) as events,
        count(distinct item_id) as event_items,
        sum(is_goal) as goal_events,
        count(occurred_at) as timed_events,
        count_if(epoch_of(occurred_at) > time_span.latest) as late_events,
        coalesce(min(time_span.earliest), 0) as earliest,
        coalesce(min(time_span.latest), 0) as latest
    from taken_interactions
    cross join time_span
)

select * from of_events cross join of_users
