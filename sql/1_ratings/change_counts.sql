-- One row: how far the model is behind the ratings.
select count(*) as changed_ratings, count(distinct user_id) as changed_users
from changed_ratings
