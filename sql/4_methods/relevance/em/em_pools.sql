-- One row per sampled rating and SUIR rating of its level: the two squared distances between them.
with block as (
    select sample_key, user_key, item_key, level
    from em_sample
    where sample_key between :block_first and :block_last
),

near_ratings as (
    select user_distances.subject as user_key, levelled.item_key, levelled.level, user_distances.d2
    from (select distinct user_key from block) as users
    join user_distances on user_distances.subject = users.user_key
    join levelled on levelled.user_key = user_distances.other
),

-- DISTINCT removes nothing here; it makes the engine gather this side before matching the two.
near_items as (
    select distinct block.sample_key, block.user_key, item_distances.other as item_key, block.level,
        item_distances.d2
    from block
    join item_distances on item_distances.subject = block.item_key
)

select near_items.sample_key, near_ratings.d2 as user_d2, near_items.d2 as item_d2
from near_items
join near_ratings on near_ratings.user_key = near_items.user_key
    and near_ratings.item_key = near_items.item_key
    and near_ratings.level = near_items.level
