-- One row per ordered pair of users and item that both rated.
-- input: fitted_ratings
select one.user_id, another.user_id as other_id, one.item_id, one.rating, another.rating as other_rating
from fitted_ratings as one
join fitted_ratings as another on another.item_id = one.item_id
where another.user_key <> one.user_key
