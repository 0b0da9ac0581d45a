-- The same basket, as the ratings of a user who gave each item the top one.
select user_id, item_id, $high as rating, occurred_at as rated_at
from basket_events
