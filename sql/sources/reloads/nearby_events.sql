-- One row per earlier event that a loaded one may repeat or correct: of the same period, basket or id.
-- input: earlier_events, loaded
select earlier.*
from earlier_events as earlier
cross join (select min(occurred_at) as first_time, max(occurred_at) as last_time from loaded) as period
left join (select distinct basket_id from loaded) as baskets on baskets.basket_id = earlier.basket_id
left join (select distinct event_id from loaded) as ids on ids.event_id = earlier.event_id
where earlier.occurred_at between period.first_time and period.last_time
    or baskets.basket_id is not null
    or ids.event_id is not null
    or ($undated_overlap and earlier.occurred_at is null)
