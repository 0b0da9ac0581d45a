-- One row per basket and item in it, with the item's number of baskets. A basket is a `basket_id`, else a user's
-- day, else the user. One of over $largest_basket items is no shopping trip, and is left out.
with named as (
    select distinct
        basket_id,
        case when basket_id is null then user_id end as user_id,
        case when basket_id is null then cast(occurred_at as date) end as on_day,
        item_id
    from taken_events
    where basket_id is not null or user_id is not null
),

numbered as (
    select
        cast(dense_rank() over (order by basket_id, user_id, on_day) as int) as basket,
        item_id,
        count(*) over (partition by basket_id, user_id, on_day) as size
    from named
)

select basket, item_id, cast(dense_rank() over (order by bytewise(item_id)) as int) as basket_item_key
from numbered
where size <= $largest_basket
