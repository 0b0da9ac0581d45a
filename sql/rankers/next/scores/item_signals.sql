-- One row per item: its own signals, which are the same for every user.
--   popular, trending, rising: ln(1 + x) of its users, and of its events lately and just now.
--   adopted, newcomers: the same of its first-time users, lately and just now.
--   item_days: the days since it was first taken.
--   item_repeats, item_gap: the share of its users who took it again, and the days that they waited; both as logarithms,
--       and shrunk by 5 users towards those of all items.
-- A head is a candidate for everybody. It is among the first 20 by one of the first three, or so many more, up to 300, as
-- the average user has had already.
-- input: trends
-- stored as: item_signals
-- indexed by: item_key, is_head
with pairs as (
    select
        user_id,
        item_id,
        max(age) > min(age) as is_repeated,
        min(epoch_of(occurred_at)) as first_at,
        days(max(epoch_of(occurred_at)) - min(epoch_of(occurred_at))) / nullif(count(distinct age) - 1, 0) as gap
    from taken_interactions
    where user_id is not null and is_goal = 1
    group by user_id, item_id
),

of_users as (
    select
        item_id,
        cast(count(*) as double) as users,
        cast(count_if(is_repeated) as double) as repeaters,
        count(gap) as gaps,
        sum(ln(1 + gap)) as waited,
        sum(faded(10, spans_before(first_at))) as came_lately,
        sum(faded(50, spans_before(first_at))) as came_just_now,
        days(max(latest - first_at)) as item_days
    from pairs
    cross join time_span
    group by item_id
),

usually as (
    select
        (coalesce(sum(repeaters), 0) + 1) / (coalesce(sum(users), 0) + 2) as repeats,
        coalesce(sum(waited) / nullif(sum(gaps), 0), 0) as gap
    from of_users
),

counted as (
    select
        catalogue.item_key,
        catalogue.item_id,
        cast(coalesce(now.n, 0) as double) as n,
        coalesce(now.lately, 0) as lately,
        coalesce(now.just_now, 0) as just_now
    from catalogue
    left join trends as now on now.item_id = catalogue.item_id
),

overall as (
    select
        sum(lately + 0.01) as lately,
        sum(just_now + 0.01) as just_now,
        20 + (select least(count(*) / cast(greatest(count(distinct user_id), 1) as double), 300) from pairs) as heads
    from counted
)

select
    item_key,
    ln(1 + n) as popular,
    ln(1 + counted.lately) as trending,
    ln(1 + counted.just_now) as rising,
    ln((counted.lately + 0.01) / overall.lately) as trending_share,
    ln((counted.just_now + 0.01) / overall.just_now) as rising_share,
    ln(1 + coalesce(came_lately, 0)) as adopted,
    ln(1 + coalesce(came_just_now, 0)) as newcomers,
    coalesce(item_days, 0) as item_days,
    ln((coalesce(repeaters, 0) + 5 * usually.repeats) / (coalesce(users, 0) + 5)) as item_repeats,
    (coalesce(waited, 0) + 5 * usually.gap) / (coalesce(gaps, 0) + 5) as item_gap,
    least(
        row_number() over (order by n desc, item_key),
        row_number() over (order by weight_key(1 + counted.lately, item_key) desc),
        row_number() over (order by weight_key(1 + counted.just_now, item_key) desc)
    ) <= overall.heads as is_head,
    time_span.latest as log_end
from counted
left join of_users on of_users.item_id = counted.item_id
cross join overall
cross join usually
cross join time_span
order by item_key
