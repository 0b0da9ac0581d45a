-- One row per rating, read as a coordinate of its user or of its item.
-- input: fitted_ratings, items_coordinates
with coordinates as (
    select user_id as id, user_key as subject, item_key as feature, rating, x, taste
    from fitted_ratings
    where $side = 'user'
    union all
    select item_id as id, item_key as subject, user_key as feature, rating, x, taste
    from items_coordinates
    where $side = 'item'
)

select id, subject, feature, case $compared when 'rating' then rating when 'taken' then 1 else x end as x, taste
from coordinates
