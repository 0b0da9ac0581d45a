-- One row per item: its users, and its events, halved for every tenth and for every fiftieth of the span.
-- A row with no user counts as a user, and one with no time as a whole span old. A few stray rows past the log's
-- end count as one event between them, at that end.
-- supplies: counted_items when $of_events
-- supplies: trends otherwise
with aged as (
    select
        item_id,
        user_id,
        case when epoch_of(occurred_at) > latest and strays <= few_rows() then weight / strays else weight end as weight,
        case when time_span.latest is null then 0 else spans_before(epoch_of(occurred_at)) end as spans_ago
    from taken_interactions
    cross join time_span
),

counted as (
    select
        item_id,
        count(distinct user_id) + count_if(user_id is null) as n,
        sum(weight * faded(10, spans_ago)) as lately,
        sum(weight * faded(50, spans_ago)) as just_now
    from aged
    group by item_id
    union all
    select item_id, 0, 0, 0 from items where $items_share_ids and item_id is not null
    union all
    select distinct item_id, 0, 0, 0 from interactions where rating is not null  -- A predictor needs their keys.
)

select item_id, cast(sum(n) as bigint) as n, sum(lately) as lately, sum(just_now) as just_now
from counted
group by item_id
