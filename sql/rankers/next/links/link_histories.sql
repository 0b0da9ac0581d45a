-- One row per user, occasion and item that links are learned from: each user's latest longest_history(), which bounds
-- what a bot can cost. A basket with no user counts as a user of one occasion.
with occasions as (
    select
        case
            when user_id is null then concat_ws(' ', 'basket', basket_id, cast(cast(occurred_at as date) as string))
            else concat('user ', user_id)
        end as taker,
        case when user_id is null then 0 else age end as age,
        catalogue.item_key,
        least(greatest(coalesce(days(max(latest) - max(epoch_of(occurred_at))), 999), 0), 999) as days_ago
    from taken_interactions
    cross join time_span
    join catalogue on catalogue.item_id = taken_interactions.item_id
    where user_id is not null or basket_id is not null
    group by 1, 2, 3
),

takers as (
    select taker, key_in_lots(taker) as user_key from occasions group by taker
),

placed as (
    select
        user_key,
        item_key,
        cast(age as int) as age,
        days_ago,
        row_number() over (partition by user_key order by age, number_of(cast(item_key as string)), item_key) as place
    from occasions
    join takers on takers.taker = occasions.taker
),

kept as (
    select user_key, item_key, age, days_ago, row_number() over (partition by user_key, item_key order by age) = 1 as is_latest
    from placed
    where place <= longest_history()
)

select
    user_key,
    item_key,
    age,
    is_latest,
    -- A time to come is foreseen best from the season that leads into it.
    case when $has_horizon then 0.05 + faded(1, days_ago / 40) else 1 end as freshness,
    1 / sqrt(count(*) over (partition by user_key, age)) as occasion_share,
    1 / sqrt(sum(case when is_latest then 1 else 0 end) over (partition by user_key) + 1) as user_share
from kept
order by item_key
