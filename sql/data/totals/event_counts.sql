-- One row: what the events hold.
select
    count(*) as events,
    count(distinct user_id) as event_users,
    count(distinct item_id) as event_items,
    count_if(user_id is null) as anonymous_events,
    count_if(quantity <= 0) as returns,
    min(occurred_at) as first_event,
    max(occurred_at) as last_event,
    sum(amount) as amount
from events
where item_id is not null
