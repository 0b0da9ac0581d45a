-- One row per event, with what its kind means and weighs. One with no kind is a purchase if it has a basket or a quantity.
select
    events.*,
    case
        when kinds.meaning = 'unnamed' and (basket_id is not null or quantity is not null) then 'purchase'
        else kinds.meaning
    end as meaning,
    kinds.weight,
    kinds.is_goal
from all_events as events
join event_kinds as kinds on kinds.kind = coalesce(events.kind, '')
