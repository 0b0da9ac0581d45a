-- One row per relevant item: its place among the most-rated items that the user has not rated.
with met as (
    select target_users.target, target_users.user_id, item_profiles.item_id, item_profiles.popularity_rank, 0 as is_rated
    from relevant_items
    join target_users on cast(target_users.user_id as string) = relevant_items.user_id
    join item_profiles on cast(item_profiles.item_id as string) = relevant_items.item_id
    union all
    select target_users.target, target_users.user_id, item_profiles.item_id, item_profiles.popularity_rank, 1
    from target_ratings
    join target_users on target_users.target = target_ratings.target
    join item_profiles on item_profiles.item_key = target_ratings.item_key
),

placed as (
    select user_id, item_id, is_rated,
        popularity_rank - sum(is_rated) over (partition by target order by popularity_rank) as rank
    from met
)

select user_id, item_id, rank
from placed
where is_rated = 0
