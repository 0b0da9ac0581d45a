-- One row per ordered pair of users and item that both rated.
select one.user_id, another.user_id as other_id, one.item_id, one.rating, another.rating as other_rating
from normalised_ratings as one
join normalised_ratings as another on another.item_id = one.item_id
where another.user_key <> one.user_key
