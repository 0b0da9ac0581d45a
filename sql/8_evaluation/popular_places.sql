-- One row per relevant item: its place among the most-rated items that the user has not rated.
with met as (
    select askers.asker, askers.user_id, item_profiles.item_id, item_profiles.popularity_rank, 0 as is_rated
    from relevant
    join askers on cast(askers.user_id as string) = relevant.user_id
    join item_profiles on cast(item_profiles.item_id as string) = relevant.item_id
    union all
    select askers.asker, askers.user_id, item_profiles.item_id, item_profiles.popularity_rank, 1
    from own_ratings
    join askers on askers.asker = own_ratings.asker
    join item_profiles on item_profiles.item_key = own_ratings.item_key
),

placed as (
    select user_id, item_id, is_rated,
        popularity_rank - sum(is_rated) over (partition by asker order by popularity_rank) as rank
    from met
)

select user_id, item_id, rank
from placed
where is_rated = 0
