-- One row per cluster and item that a member rated: how far above their own means the members rate it.
-- input: members
select members.cluster, ratings.item_key, avg(ratings.x) as x
from normalised_ratings as ratings
join members on members.user_key = ratings.user_key
group by members.cluster, ratings.item_key
