-- One row per item of a basket that is asked about, as the events of a user who took them in that order, just now.
-- input: requests
select
    $basket_user as user_id,
    item_id,
    epoch_to_utc($latest + position) as occurred_at,
    cast($basket_kind as string) as kind,
    cast(null as double) as quantity,
    cast(null as string) as basket_id
from requests
