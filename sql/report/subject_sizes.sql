-- One row per user, or per item: its number of ratings, or of takings.
select user_id as id, n from user_keys where $side = 'user'
union all
select catalogue.item_id as id, item_tallies.n
from item_tallies
join catalogue on catalogue.item_key = item_tallies.item_key
where $side = 'item'
