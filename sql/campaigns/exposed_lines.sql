-- One row per event of a campaign's user within its periods, with the seconds from that user's start.
-- The hours of that day before the start are left out: in a log of dates, they hold what came after it too.
-- In a schema with no events, the ratings stand in.
-- input: periods
with all_lines as (
    select user_id, item_id, occurred_at, kind, quantity, basket_id, amount from events where $has_events
    union all
    select
        user_id, item_id, rated_at as occurred_at, 'rating' as kind, cast(null as double) as quantity,
        cast(null as string) as basket_id, cast(null as double) as amount
    from current_ratings
    where not $has_events
),

timed as (
    select
        user_text, cast(item_id as string) as item_text, kind, quantity, basket_id, amount,
        epoch_of(occurred_at) - start as seconds,
        floor(start / 86400) * 86400 - start as midnight
    from all_lines
    join campaign_users on campaign_users.user_text = cast(all_lines.user_id as string)
    where item_id is not null
)

select *
from timed
where (seconds >= 0 or seconds < midnight)
    and seconds >= (select min(opens) from periods)
    and seconds < (select max(closes) from periods)
