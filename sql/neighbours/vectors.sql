-- One row per rating, read as a coordinate of its user or of its item.
with coordinates as (
    select user_id as id, user_key as subject, item_key as feature, rating, x, taste
    from normalised_ratings
    where $side = 'user'
    union all
    select item_id as id, item_key as subject, user_key as feature, rating, x, taste
    from normalised_ratings
    where $side = 'item' and $predictor <> 'none'
    union all
    -- A log may hold bots, whose pairs of items would outnumber everybody else's.
    select item_id as id, item_key as subject, taken.user_key as feature, rating, x, taste
    from normalised_ratings as taken
    join user_profiles on user_profiles.user_key = taken.user_key
    where $side = 'item' and $predictor = 'none' and user_profiles.n <= $largest_basket
)

select id, subject, feature, case $compared when 'rating' then rating when 'taken' then 1 else x end as x, taste
from coordinates
