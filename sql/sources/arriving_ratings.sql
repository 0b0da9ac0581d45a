-- One row per pair being loaded: whether it is stored already, and whether with a later time, which wins.
-- input: loaded
select
    loaded.user_id,
    loaded.item_id,
    loaded.rating,
    loaded.rated_at,
    stored.user_id is not null as is_stored,
    coalesce($latest_wins and stored.rated_at > loaded.rated_at, false) as is_outdated
from loaded
left join (select user_id, item_id, max(rated_at) as rated_at from ratings group by user_id, item_id) as stored
    on stored.user_id = loaded.user_id and stored.item_id = loaded.item_id
