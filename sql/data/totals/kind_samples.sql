-- One row for all the interactions that `weighed_interactions` reads alike, with their number, returned quantities aside.
select kind, min(basket_id) as basket_id, min(quantity) as quantity, count_if(coalesce(quantity, 1) > 0) as events
from interactions
group by kind, basket_id is null and quantity is null
