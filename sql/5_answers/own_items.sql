-- `own_ratings` without x, which spares a view the user's statistics.
select asker_ratings.asker, item_profiles.item_key, asker_ratings.rating
from asker_ratings
join item_profiles on item_profiles.item_id = asker_ratings.item_id
