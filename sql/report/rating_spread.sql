-- One row per rating value, or per twentieth of a fine scale: how many ratings have it.
select avg(rating) as rating, count(*) as ratings
from normalised_ratings
group by case when $levels > 21 then least(floor(20 * (rating - $low) / nullif($high - $low, 0)), 19) else rating end
order by 1
