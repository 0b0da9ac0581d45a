-- One row per sampled rating and SUIR rating of its level: the two squared distances between them.
with near_ratings as (
    select user_distances.subject as user_key, levelled.item_key, levelled.level, user_distances.d2
    from (select distinct user_key from em_sample) as users
    join distances(stored_links => user_links) as user_distances on user_distances.subject = users.user_key
    join levelled_ratings as levelled on levelled.user_key = user_distances.other
),

-- DISTINCT removes nothing here; it makes the engine gather this side before matching the two.
near_items as (
    select distinct em_sample.sample_key, em_sample.user_key, item_distances.other as item_key, em_sample.level,
        item_distances.d2
    from em_sample
    join distances(stored_links => item_links) as item_distances on item_distances.subject = em_sample.item_key
)

select near_items.sample_key, near_ratings.d2 as user_d2, near_items.d2 as item_d2
from near_items
join near_ratings on near_ratings.user_key = near_items.user_key
    and near_ratings.item_key = near_items.item_key
    and near_ratings.level = near_items.level
