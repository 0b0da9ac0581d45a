-- One row per rating, read as a coordinate of its user. Pair statistics speak of subjects and their
-- features, so that one text serves users (this folder) and items (by_item).
select
    user_id as id,
    user_key as subject,
    item_key as feature,
    case :compared when 'rating' then rating else x end as x,
    taste
from scores
