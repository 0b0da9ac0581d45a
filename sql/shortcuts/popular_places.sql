-- One row per relevant item: its place among the most-rated items that the user has not rated.
with met as (
    select targets.target, targets.user_id, catalogue.item_id, catalogue.popularity_rank, 0 as is_rated
    from relevant_items
    join targets on cast(targets.user_id as string) = relevant_items.user_id
    join catalogue on cast(catalogue.item_id as string) = relevant_items.item_id
    where catalogue.n > 0
    union all
    select targets.target, targets.user_id, catalogue.item_id, catalogue.popularity_rank, 1
    from target_history as own
    join targets on targets.target = own.target
    join catalogue on catalogue.item_key = own.item_key
),

placed as (
    select user_id, item_id, is_rated,
        popularity_rank - sum(is_rated) over (partition by target order by popularity_rank) as rank
    from met
)

select user_id, item_id, rank
from placed
where is_rated = 0
