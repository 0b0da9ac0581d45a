-- One row: what the taken events are like. A repeat is of a pair from an earlier step.
with pairs as (
    select user_id, age, count(*) as events, max(age) over (partition by user_id, item_id) as first_age
    from aged_events
    where user_id is not null
    group by user_id, item_id, age
),

users as (
    select count(*) as length, max(age) as oldest, sum(case when age < first_age then events else 0 end) as repeats,
        sum(events) as events
    from pairs
    group by user_id
),

of_users as (
    select
        count(*) as event_users,
        count_if(oldest > 0) as returning_users,
        count_if(length > $longest_history) as cut_histories,
        coalesce(cast(sum(repeats) as double) / sum(events), 0) as repeat_share
    from users
),

of_events as (
    select
        count(*) as events,
        count(distinct item_id) as event_items,
        sum(is_goal) as goal_events,
        count_if(
            lower(kind) in ('purchase', 'purchased', 'buy', 'order', 'sale', 'transaction')
            or (kind is null and (basket_id is not null or quantity is not null))
        ) as purchases,
        count(occurred_at) as timed_events,
        count_if(epoch_of(occurred_at) > time_span.latest) as late_events,
        coalesce(min(epoch_of(occurred_at)), 0) as earliest,
        coalesce(min(time_span.latest), 0) as latest
    from aged_events
    cross join time_span
)

select * from of_events cross join of_users
