-- One row per event that a fit on this split may see.
select user_id, item_id, occurred_at, kind, quantity, basket_id, rating
from event_split
where part = 'training'
