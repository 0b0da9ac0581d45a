-- One row per item that a fit would put into `catalogue`, for the checks that come before it.
select item_id, row_number() over (order by item_id) as item_key
from (
    select item_id from interactions
    union all
    select item_id from items where $items_share_ids and item_id is not null
) as named
group by item_id
