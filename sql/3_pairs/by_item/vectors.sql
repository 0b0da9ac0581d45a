-- One row per rating, read as a coordinate of its item.
select
    item_id as id,
    item_key as subject,
    user_key as feature,
    case :compared when 'rating' then rating else x end as x,
    taste
from scores
