-- Under a ranker of events. A rated item that it lacks is added, since the predictor now needs its key.
select item_id, item_key, n, popularity_rank, lately, just_now from fit.catalogue
union all
select item_id, place, 0, place, 0, 0
from (
    select item_id, cast((select count(*) from fit.catalogue) + row_number() over (order by item_key) as int) as place
    from fit.item_profiles as profiles
    where not exists (select 1 from fit.catalogue as known where known.item_id = profiles.item_id)
) as only_rated
