-- One row per place in a list: from the shortlist, or for the `unsettled_users` from more items.
-- input: redone
select * from list_places
where not exists (select 1 from unsettled_users where unsettled_users.user_id = list_places.user_id)
union all
select targets.target, targets.user_id, rank, item_key, item_id, score, prediction, basis
from redone
join targets on targets.user_id = redone.user_id
