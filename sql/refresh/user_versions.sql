-- One row per user: a number that any change to their events moves, by which `refresh` finds them.
-- stored as: user_versions
-- indexed by: user_id
-- users in: user_id
select user_id, version
from live_versions
