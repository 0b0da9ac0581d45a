-- A batch has `own_ratings` in a table already.
select asker, item_key, rating
from own_ratings
