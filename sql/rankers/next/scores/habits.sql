-- One row per target and item in their history: the signals of a habit, and those of the target, which are the same in
-- all their rows. Time runs to the end of the log under --horizon, and else to the target's latest occasion.
with of_targets as (
    select
        own.*,
        item.popular, item.trending, item.rising, item.item_repeats, item.item_gap, item.log_end,
        cast(sum(own.times) over one_target as double) as events,
        cast(max(own.first_age) over one_target + 1 as double) as occasions,
        count(*) over one_target as items,
        max(own.last_at) over one_target as active_at,
        greatest(max(own.last_at) over one_target, case when $has_horizon then item.log_end end) as now,
        row_number() over (
            partition by own.target order by weight_key(of_last + of_recent + of_all, own.item_key) desc
        ) as turn,
        days(own.last_goal_at - own.first_goal_at) / nullif(own.goals - 1, 0) as own_gap
    from target_history as own
    join item_signals as item on item.item_key = own.item_key
    window one_target as (partition by own.target)
),

timed as (
    select
        *,
        -- The usual gap is the pair's own, shrunk by one gap towards the item's.
        coalesce(ln(1 + days(now - last_goal_at)) - (coalesce((goals - 1) * ln(1 + own_gap), 0) + item_gap) / greatest(goals, 1), 0)
            as overdue
    from of_targets
)

select
    target,
    item_key,
    turn,
    is_citable,
    verb,
    -- Only the weightiest items lead on, and the lighter one is, the stronger a link must be.
    case
        when turn <= longest_history() then fitted(least_pull) / (of_last + of_recent + of_all) / (least(items, longest_history()) + 3)
    end as least_strength,
    of_last as again_last,
    of_recent as again_recent,
    of_all as again_all,
    1 as seen,
    has_had as had,
    ln(cast(times as double)) as times,
    ln(cast(1 + age as double)) as occasions_since,
    ln(1 + coalesce(days(now - last_at), 0)) as days_since,
    ln(occasions) as own_occasions,
    ln(0.002 + faded_times * 0.1 / (1 - power(cast(0.9 as double), least(occasions, 600)))) as share,
    item_repeats,
    ln((events - items + 1) / (events + 2)) as user_repeats,
    greatest(-overdue, 0) as early,
    greatest(overdue, 0) as late,
    popular as own_popular,
    trending as own_trending,
    rising as own_rising,
    ln(events) as user_events,
    ln(1 + coalesce(days(now - active_at), 0)) as idle_days,
    -- For its reason: they took it three times or more, and their usual gap has passed, but not three times over.
    goals >= 3 and own_gap >= 1 and days(greatest(active_at, log_end) - last_goal_at) between own_gap and 3 * own_gap as is_due
from timed
