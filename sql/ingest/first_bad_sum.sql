-- The first pair whose ratings add up to what no rating may be, if any.
select user_id, item_id, rating
from one_per_pair
where rating not between $low and $high or abs(rating) >= 1e15
order by user_id, item_id
limit 1
