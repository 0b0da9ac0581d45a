-- One row per rating of a user who is asked about. Ids match as text, so 196 finds '196'.
select user_id, item_id, rating, rated_at
from all_ratings
where cast(user_id as string) in (select cast(user_id as string) from requests)
