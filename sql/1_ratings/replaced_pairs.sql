-- One row: how many of the pairs being loaded are stored already.
select count(*) as pairs
from loaded
where exists (select 1 from ratings where ratings.user_id = loaded.user_id and ratings.item_id = loaded.item_id)
